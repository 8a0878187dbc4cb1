package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// NoteCertificate says which certificate a gateway serves, and that it will say so again within the interval.
func (s *DB) NoteCertificate(ctx context.Context, gateway string, c model.Certificate, interval time.Duration) error {
	if _, err := s.exec(ctx, "DELETE FROM certificates WHERE served_until < {now}"); err != nil {
		return err
	}
	_, err := s.exec(ctx, `INSERT INTO certificates (gateway, name, expires_at, served_until) VALUES ($1, $2, $3, {now} + $4)
		ON CONFLICT (gateway) DO UPDATE SET name = excluded.name, expires_at = excluded.expires_at, served_until = excluded.served_until`,
		gateway, c.Name, sql.NullInt64{Int64: c.ExpiresAt.UnixMilli(), Valid: !c.ExpiresAt.IsZero()}, (model.MissedBeats * interval).Milliseconds())
	return err
}

// Certificates lists those of the live gateways, the soonest to expire first.
func (s *DB) Certificates(ctx context.Context) ([]model.Certificate, error) {
	return collect(ctx, s.session, func(c *model.Certificate) []any { return []any{&c.Name, millis{&c.ExpiresAt}} },
		"SELECT DISTINCT name, expires_at FROM certificates WHERE served_until >= {now} ORDER BY expires_at NULLS FIRST, name")
}
