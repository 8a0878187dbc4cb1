package store

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// validToken is a condition on tokens.
const validToken = "(tokens.revoked_at IS NULL AND (tokens.expires_at IS NULL OR tokens.expires_at > {now}))"

// Tokens lists every token by name, with what it has done.
func (s *DB) Tokens(ctx context.Context) ([]model.Token, error) {
	fields := func(t *model.Token) []any {
		return []any{
			&t.Name, &t.Own, &t.ID, &t.Hash, &t.TicketKey, millis{&t.CreatedAt}, millis{&t.RevokedAt}, millis{&t.ExpiresAt},
			&t.Tasks, &t.CPUSeconds, &t.Distrusted, &t.Expired,
		}
	}
	return collect(ctx, s.session, fields, `
		SELECT name, own, id, hash, ticket_key, created_at, revoked_at, expires_at, coalesce(sum(tasks), 0), coalesce(sum(cpu_seconds), 0),
			name IN (SELECT host FROM distrusted), coalesce(expires_at <= {now}, false)
		FROM tokens LEFT JOIN (SELECT host, sum(tasks) AS tasks, sum(cpu_seconds) AS cpu_seconds FROM shares GROUP BY host) AS done
			ON host = name OR own AND substr(host, 1, length(name) + 1) = name || '/'
		GROUP BY name ORDER BY name`)
}

// SaveToken adds a token, or gives one of that name and ID that is no longer valid a new hash. It reports whether
// it did either. A lifetime of 0 is for ever.
func (s *DB) SaveToken(ctx context.Context, t model.Token, lifetime time.Duration) (bool, error) {
	saved, err := s.exec(ctx, `INSERT INTO tokens (name, id, hash, ticket_key, created_at, expires_at)
		VALUES ($1, $2, $3, $4, {now}, {now} + nullif(CAST($5 AS bigint), 0))
		ON CONFLICT (name) DO UPDATE SET hash = excluded.hash, created_at = excluded.created_at, expires_at = excluded.expires_at, revoked_at = NULL
		WHERE NOT `+validToken+` AND tokens.id = excluded.id`, t.Name, t.ID, t.Hash, t.TicketKey, lifetime.Milliseconds())
	return saved > 0, err
}

// RevokeToken also removes the token's workers, and frees their jobs. It returns the number of those.
func (s *DB) RevokeToken(ctx context.Context, id string) (freed int64, err error) {
	err = s.transact(ctx, func(tx session) error {
		if _, err := tx.exec(ctx, "UPDATE tokens SET revoked_at = coalesce(revoked_at, {now}) WHERE id = $1", id); err != nil {
			return err
		}
		if freed, err = tx.exec(ctx, makeLost+"token = $1 AND "+lent+" AND "+unanswered, id); err != nil {
			return err
		}
		_, err := tx.exec(ctx, "DELETE FROM processes WHERE token = $1", id)
		return err
	})
	return freed, err
}

// MakeOwn marks a token as one's own.
func (s *DB) MakeOwn(ctx context.Context, id string) error {
	_, err := s.exec(ctx, "UPDATE tokens SET own = true WHERE id = $1", id)
	return err
}

// MachinesOf lists the hosts under a token of one's own that have a process, an answer or a bar.
func (s *DB) MachinesOf(ctx context.Context, token string) ([]string, error) {
	return collect(ctx, s.patient(), oneColumn[string], `SELECT host FROM (
			SELECT host FROM processes UNION SELECT host FROM inbox UNION SELECT host FROM answers UNION SELECT host FROM distrusted
		) AS hosts WHERE substr(host, 1, length($1)) = $1 ORDER BY host`, token+"/")
}

// BorrowedBuilds lists the builds on a token's borrowed answers in the run.
func (l *Ledger) BorrowedBuilds(ctx context.Context, token string) ([]string, error) {
	return collect(ctx, l.patient(), oneColumn[string],
		"SELECT DISTINCT build FROM answers WHERE run_id = $1 AND host = $2 AND kernel = $3", l.Run.ID, token, model.GatewayKernel)
}

// Reattribute gives a token's borrowed answers of one build another's host, kernel and build. The host takes on the token's losses.
func (l *Ledger) Reattribute(ctx context.Context, token, build string, like model.Answer) error {
	_, err := l.patient().exec(ctx, "UPDATE answers SET host = $5, kernel = $6, build = $7 WHERE run_id = $1 AND host = $2 AND kernel = $3 AND build = $4",
		l.Run.ID, token, model.GatewayKernel, build, like.Host, like.Kernel, like.Build)
	if err == nil {
		_, err = l.exec(ctx, `INSERT INTO losses (host, run_uid, task, grade, forgiven) SELECT $2, run_uid, task, grade, forgiven FROM losses
			WHERE host = $1 ON CONFLICT (host, run_uid, task) DO NOTHING`, token, like.Host)
	}
	return err
}
