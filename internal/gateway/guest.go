package gateway

import (
	"context"
	"crypto/cipher"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/token"
)

// The limits on one token, at one gateway. A request counts once more for each KiB of its body.
const (
	requestsASecond = 4000
	requestBurst    = 20000
	mostAtOnce      = rules.MostAllowance + mostWorkers
	mostWorkers     = 4096
	// connectionsEach leaves most of the database's connections to the other tokens.
	connectionsEach = 4
)

// guest is a token that has shown its secret.
type guest struct {
	model.Token
	*usage
}

// usage lasts from one of a token's requests to the next.
type usage struct {
	seal     cipher.AEAD
	rate     *rate.Limiter
	database *semaphore.Weighted
	underWay atomic.Int64
}

// guests has every token, by its ID.
type guests map[string]guest

func (g *Gateway) readGuests(ctx context.Context) (guests, error) {
	tokens, err := g.db.Tokens(ctx)
	all := make(guests, len(tokens))
	for _, t := range tokens {
		if g.usages[t.ID] == nil {
			seal, err := newSeal(t)
			if err != nil {
				return nil, err
			}
			g.usages[t.ID] = &usage{seal: seal, rate: rate.NewLimiter(requestsASecond, requestBurst), database: semaphore.NewWeighted(connectionsEach)}
		}
		all[t.ID] = guest{t, g.usages[t.ID]}
	}
	return all, err
}

func (g *Gateway) authenticate(r *http.Request) (guest, error) {
	scheme, text, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	secret, err := token.Parse(text)
	if err != nil || !strings.EqualFold(scheme, "Bearer") {
		return guest{}, refuse(wire.BadToken, "the request has no token; send the header Authorization: Bearer TOKEN")
	}
	all, err := g.guests.recent(r.Context())
	if err == nil && !secret.Matches(all[secret.ID()].Hash) {
		// It may have been made a moment ago.
		all, err = g.guests.since(r.Context(), time.Now())
	}
	switch who := all[secret.ID()]; {
	case err != nil:
		return guest{}, err
	case !secret.Matches(who.Hash):
		return guest{}, refuse(wire.BadToken, "the gateway does not know this token; ask the organiser of the count for one")
	case who.Revoked():
		return guest{}, refuse(wire.Revoked, "the token %q was revoked by the organiser of the count", who.Name)
	case who.Expired: // with the code that every worker knows to be final
		return guest{}, refuse(wire.Revoked, "the token %q expired on %s; ask the organiser of the count for a new one", who.Name, who.ExpiresAt.Format(model.MinuteLayout))
	default:
		return who, nil
	}
}

// admit counts a request against the token's limits. If it passes, the caller calls done at its end.
func (u *usage) admit() (done func(), err error) {
	if !u.rate.Allow() {
		return nil, errOverRate
	}
	done = func() { u.underWay.Add(-1) }
	if u.underWay.Add(1) > mostAtOnce {
		done()
		return nil, refuse(wire.OverLimit, "a token may have %d requests under way", mostAtOnce)
	}
	return done, nil
}

var errOverRate = refuse(wire.OverLimit, "a token may make %d requests a second, each KiB counting as one more", requestsASecond)

// meter charges for a body as it comes, since a request need not say its length.
type meter struct {
	body   io.Reader
	rate   *rate.Limiter
	unpaid int
}

func (m *meter) Read(buffer []byte) (int, error) {
	const kibibyte = 1 << 10
	read, err := m.body.Read(buffer)
	if m.unpaid += read; !m.rate.AllowN(time.Now(), m.unpaid/kibibyte) {
		return read, errOverRate
	}
	m.unpaid %= kibibyte
	return read, err
}

// query runs a step on the token's share of the database.
func (u *usage) query(ctx context.Context, step func(context.Context) error) error {
	waiting, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	if err := u.database.Acquire(waiting, 1); err != nil {
		return err
	}
	defer u.database.Release(1)
	// A caller that hangs up must not cancel the query, which would cost a connection.
	running, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryLimit)
	defer cancel()
	return step(running)
}

var workerID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// process is the ID under which a worker is listed. No token can name another's.
func (who guest) process(caller wire.Caller) (string, error) {
	if !workerID.MatchString(caller.Worker) {
		return "", refuse(wire.BadRequest, `"worker" must be 1 to 64 letters, digits, - or _`)
	}
	return who.ID + ":" + caller.Worker, nil
}
