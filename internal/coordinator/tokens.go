package coordinator

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/token"
	"github.com/nqueens/nqueens/store"
)

// FindToken looks a token up by its name, in any letter case.
func FindToken(ctx context.Context, db *store.DB, name string) (model.Token, bool, error) {
	tokens, err := db.Tokens(ctx)
	if i := slices.IndexFunc(tokens, func(t model.Token) bool { return strings.EqualFold(t.Name, name) }); i >= 0 {
		return tokens[i], true, nil
	}
	return model.Token{}, false, err
}

// TokenTerms is what the organiser chooses for a token.
type TokenTerms struct {
	Own      bool
	Lifetime time.Duration // 0 for ever
}

// CreateToken makes a token for a new name or, as the same host, for one that was revoked or has expired.
func CreateToken(ctx context.Context, db *store.DB, name string, terms TokenTerms) (token.Secret, error) {
	t, found, err := FindToken(ctx, db, name)
	if err != nil {
		return token.Secret{}, err
	}
	switch {
	case found && t.Own && !t.Valid() && !terms.Own:
		return token.Secret{}, fmt.Errorf("the token %q was one's own, and its machines are believed; add --own, or choose another name", t.Name)
	case !found && strings.Contains(name, "/"):
		return token.Secret{}, errors.New("a token's name cannot have a /, which parts it from a machine's")
	case !found:
		// The token could otherwise confirm that host's answers, or ruin its record.
		if known, err := db.KnowsHost(ctx, name); err != nil {
			return token.Secret{}, err
		} else if known {
			return token.Secret{}, fmt.Errorf("%q is the name of a host that has worked here; give the token another", name)
		}
		t = model.Token{Name: name, ID: token.NewID(), TicketKey: rand.Text()}
	}
	secret := token.New(t.ID)
	t.Hash = secret.Hash()
	saved, err := db.SaveToken(ctx, t, terms.Lifetime)
	if err == nil && !saved {
		err = fmt.Errorf("there is a token named %q already; to replace it, revoke it first, and to make it your own, use nqueens tokens own", t.Name)
	}
	if err == nil && terms.Own && found {
		_, err = MakeOwn(ctx, db, t)
	} else if err == nil && terms.Own {
		err = db.MakeOwn(ctx, t.ID)
	}
	return secret, err
}

// MakeOwn has a token's machines believed as hosts of their own, for their stored answers too.
// It returns the runs that had any, and is safe to repeat.
func MakeOwn(ctx context.Context, db *store.DB, t model.Token) (changed []model.Run, err error) {
	if t.Distrusted {
		return nil, fmt.Errorf("the token %q is distrusted; first see nqueens workers trust", t.Name)
	}
	if err := db.MakeOwn(ctx, t.ID); err != nil {
		return nil, err
	}
	runs, err := db.Runs(ctx)
	for _, run := range runs {
		var had bool
		run, runErr := update(ctx, db, run.RunKey, func(b *book) (err error) {
			had, err = b.reattribute(ctx, t.Name)
			return err
		})
		if runErr == nil && had {
			changed = append(changed, run)
		} else if !errors.Is(runErr, model.ErrNoRun) {
			err = cmp.Or(err, runErr)
		}
	}
	return changed, err
}

func (b *book) reattribute(ctx context.Context, token string) (had bool, err error) {
	if err := b.drainInbox(ctx); err != nil {
		return false, err
	}
	builds, err := b.BorrowedBuilds(ctx, token)
	if err != nil || len(builds) == 0 {
		return false, err
	}
	for _, build := range builds {
		labels := model.ParseLabels(build)
		like := model.Answer{Host: model.OwnHost(token, labels.Machine), Kernel: labels.Kernel, Build: labels.Build}
		if err := b.Reattribute(ctx, token, build, like); err != nil {
			return false, err
		}
	}
	b.Run, b.company = rules.Revive(b.Run), nil
	b.Run.Outdated = true
	return true, b.finish(ctx, false)
}

// HostsNamed is the host of a name and, if that is a token of one's own, all its machines too.
func HostsNamed(ctx context.Context, db *store.DB, name string) ([]string, error) {
	t, found, err := FindToken(ctx, db, name)
	if !found || !t.Own || t.Name != name {
		return []string{name}, err
	}
	machines, err := db.MachinesOf(ctx, name)
	return append([]string{name}, machines...), err
}
