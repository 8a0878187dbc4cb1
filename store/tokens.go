package store

import (
	"context"

	"github.com/nqueens/nqueens/internal/model"
)

// Tokens lists every token by name, with what it has done.
func (s *DB) Tokens(ctx context.Context) ([]model.Token, error) {
	fields := func(t *model.Token) []any {
		return []any{&t.Name, &t.ID, &t.Hash, &t.TicketKey, millis{&t.CreatedAt}, millis{&t.RevokedAt}, &t.Tasks, &t.CPUSeconds, &t.Distrusted}
	}
	return collect(ctx, s.session, fields, `
		SELECT name, id, hash, ticket_key, created_at, revoked_at, coalesce(tasks, 0), coalesce(cpu_seconds, 0), name IN (SELECT host FROM distrusted)
		FROM tokens LEFT JOIN (SELECT host, sum(tasks) AS tasks, sum(cpu_seconds) AS cpu_seconds FROM shares GROUP BY host) AS done ON host = name
		ORDER BY name`)
}

// SaveToken adds a token, or gives a revoked one of that name and ID a new hash. It reports whether it did either.
func (s *DB) SaveToken(ctx context.Context, t model.Token) (bool, error) {
	saved, err := s.exec(ctx, `INSERT INTO tokens (name, id, hash, ticket_key, created_at) VALUES ($1, $2, $3, $4, {now})
		ON CONFLICT (name) DO UPDATE SET hash = excluded.hash, created_at = excluded.created_at, revoked_at = NULL
		WHERE tokens.revoked_at IS NOT NULL AND tokens.id = excluded.id`, t.Name, t.ID, t.Hash, t.TicketKey)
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
