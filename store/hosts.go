package store

import (
	"context"

	"github.com/nqueens/nqueens/internal/model"
)

// Bars lists the distrusted hosts.
func (s *DB) Bars(ctx context.Context) ([]model.Bar, error) { return s.bars(ctx) }

func (s session) bars(ctx context.Context) ([]model.Bar, error) {
	return collect(ctx, s, func(b *model.Bar) []any { return []any{&b.Host, &b.Withdrawing} }, "SELECT host, withdrawing FROM distrusted ORDER BY host")
}

// SetBar distrusts a host. It leaves stored answers alone.
func (s *DB) SetBar(ctx context.Context, bar model.Bar) error {
	_, err := s.exec(ctx, `INSERT INTO distrusted (host, withdrawing) VALUES ($1, $2)
		ON CONFLICT (host) DO UPDATE SET withdrawing = excluded.withdrawing`, bar.Host, bar.Withdrawing)
	return err
}

// LiftBar lets a distrusted host work again.
func (s *DB) LiftBar(ctx context.Context, host string) error {
	_, err := s.exec(ctx, "DELETE FROM distrusted WHERE host = $1", host)
	return err
}

// Suspects sums up the losses of each host that has any.
func (s *DB) Suspects(ctx context.Context) ([]model.Suspect, error) { return s.suspects(ctx) }

func (s session) suspects(ctx context.Context) ([]model.Suspect, error) {
	return collect(ctx, s, func(s *model.Suspect) []any { return []any{&s.Host, &s.OnlyIn, &s.Losses, &s.Grade} },
		"SELECT host, CASE WHEN forgiven THEN run_uid ELSE '' END, count(*) FILTER (WHERE task >= 0), max(grade) FROM losses GROUP BY 1, 2 ORDER BY 1, 2")
}

// SetForgiven says whether a host's losses so far count only in their own runs.
func (s *DB) SetForgiven(ctx context.Context, host string, forgiven bool) error {
	_, err := s.exec(ctx, "UPDATE losses SET forgiven = $2 WHERE host = $1", host, forgiven)
	return err
}

// SaveLosses stores the run's losses, and removes those whose grade is Sound.
func (l *Ledger) SaveLosses(ctx context.Context, losses []model.Loss) error {
	var lost, won table
	for _, loss := range losses {
		rows := &lost
		if loss.Grade == model.Sound {
			rows = &won
		}
		rows.add(loss.Host, loss.Task, loss.Grade)
	}
	const uid = "(SELECT uid FROM runs WHERE id = $2)"
	err := l.insert(ctx, lost, `
		INSERT INTO losses (host, run_uid, task, grade)
		SELECT value->>0, `+uid+`, CAST(value->>1 AS bigint), CAST(value->>2 AS bigint) FROM {rows} WHERE true
		ON CONFLICT (host, run_uid, task) DO UPDATE SET grade = excluded.grade`)
	if err != nil {
		return err
	}
	return l.insert(ctx, won, "DELETE FROM losses WHERE (host, run_uid, task) IN (SELECT value->>0, "+uid+", CAST(value->>1 AS bigint) FROM {rows})")
}

// SaveHearsay stores what an export says against hosts, as losses of no task in this run. A record never gets better by it.
func (l *Ledger) SaveHearsay(ctx context.Context, suspects []model.Suspect) error {
	var rows table
	for _, suspect := range suspects {
		rows.add(suspect.Host, suspect.Grade, suspect.OnlyIn)
	}
	return l.insert(ctx, rows, `
		INSERT INTO losses (host, run_uid, task, grade, forgiven)
		SELECT value->>0, (SELECT uid FROM runs WHERE id = $2), -1, CAST(value->>1 AS bigint), value->>2 <> '' FROM {rows} WHERE true
		ON CONFLICT (host, run_uid, task) DO UPDATE SET forgiven = losses.forgiven AND excluded.forgiven,
			grade = CASE WHEN losses.grade < excluded.grade THEN excluded.grade ELSE losses.grade END`)
}

// HostOfBoot is the name under which a running kernel first worked here. That is the given one if it is new.
func (s *DB) HostOfBoot(ctx context.Context, boot, host string) (string, error) {
	return scalar[string](ctx, s.session, `INSERT INTO boots (boot, host) VALUES ($1, $2)
		ON CONFLICT (boot) DO UPDATE SET host = boots.host RETURNING host`, boot, host)
}

// Company is who is at work on the database, and what is known against any host.
type Company struct {
	Processes []model.Process
	Suspects  []model.Suspect
	Bars      []model.Bar
}

// Company reads the present company.
func (s *DB) Company(ctx context.Context) (Company, error) { return s.company(ctx) }

// Company is like DB.Company.
func (l *Ledger) Company(ctx context.Context) (Company, error) { return l.company(ctx) }

func (s session) company(ctx context.Context) (c Company, err error) {
	if c.Processes, err = s.processes(ctx); err != nil {
		return c, err
	}
	if c.Suspects, err = s.suspects(ctx); err != nil {
		return c, err
	}
	c.Bars, err = s.bars(ctx)
	return c, err
}

// KnowsHost reports whether a host has a process, an answer or a token in the database.
func (s *DB) KnowsHost(ctx context.Context, host string) (bool, error) {
	return scalar[bool](ctx, s.patient(), `SELECT CASE
		WHEN EXISTS (SELECT 1 FROM shares WHERE host = $1) OR EXISTS (SELECT 1 FROM processes WHERE host = $1)
			OR EXISTS (SELECT 1 FROM inbox WHERE host = $1) OR EXISTS (SELECT 1 FROM losses WHERE host = $1)
			OR EXISTS (SELECT 1 FROM tokens WHERE name = $1) THEN true
		ELSE EXISTS (SELECT 1 FROM answers WHERE host = $1) END`, host)
}
