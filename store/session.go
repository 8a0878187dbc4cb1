package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// dialect is all that differs between the databases. Queries are written once,
// with these macros:
//
//	{now}             the database's clock, in milliseconds
//	{live}            a condition on processes: the heartbeat is current
//	{due}             a condition on jobs: any pause is over
//	{future}          a time that only a step back of the clock can have put in a row
//	{lock}            after a SELECT: keep other ledgers off the row
//	{rows}            a table of the elements, named value, of the JSON list in $1
//	{in list}         after a column: is one of the integers of the JSON list in $1
//	{listed answers}  after FROM: the answers of run $2 to the tasks of the JSON list in $1
//	{unsynced}        a true condition; the statement need not survive a crash
//	{contested}       the table answers, read through its index of disputes, which SQLite would not choose
//	{damaged}         likewise, through its index of damaged answers
//	{read only}       a condition: the server takes no writes
//	{locker}          in a query of runs: the server's process that has the row locked, or NULL
type dialect struct {
	macros *strings.Replacer
	// begin starts every transaction.
	begin string
	// serialize makes a transaction the only one that is creating a run.
	serialize string
	// limit is how long a server has for one statement; 0 if there is no server.
	limit time.Duration
	// explain turns a driver's error into one for users, and nil into nil.
	explain func(error) error
}

// newMacros adds those that rest on the clock, which may be stepped either way.
func newMacros(now string, pairs ...string) *strings.Replacer {
	future := fmt.Sprintf("(%s + %d)", now, model.ClockSlack.Milliseconds())
	return strings.NewReplacer(append(pairs, "{now}", now, "{future}", future,
		"{live}", "(expires_at > "+now+" AND seen_at < "+future+")",
		"{due}", "(not_before <= "+now+" OR not_before > "+future+")")...)
}

type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// session runs queries on a database or inside a transaction.
type session struct {
	querier querier
	dialect
	readOnly bool
}

var (
	errSilent         = errors.New("no answer in time; the server is frozen or overloaded, or the link to it is dead")
	errOpenedReadOnly = errors.New("it was opened read-only")
)

// patient is for a statement whose work grows with the size of a run.
func (s session) patient() session {
	s.limit *= 40
	return s
}

// ask runs one exchange with the database, within the limit.
func (s session) ask(ctx context.Context, exchange func(context.Context) error) error {
	if s.limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.limit)
		defer cancel()
	}
	return s.failure(ctx, exchange(ctx))
}

func (s session) failure(ctx context.Context, err error) error {
	if err != nil && s.limit > 0 && errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		err = errSilent
	}
	return s.explain(err)
}

func (s session) permit(query string) error {
	if s.readOnly && !strings.HasPrefix(strings.TrimSpace(query), "SELECT") {
		return s.explain(errOpenedReadOnly)
	}
	return nil
}

// exec returns the number of rows changed.
func (s session) exec(ctx context.Context, query string, args ...any) (changed int64, err error) {
	if err := s.permit(query); err != nil {
		return 0, err
	}
	err = s.ask(ctx, func(ctx context.Context) error {
		result, err := s.querier.ExecContext(ctx, s.macros.Replace(query), args...)
		if err == nil {
			changed, err = result.RowsAffected()
		}
		return err
	})
	return changed, err
}

// collect reads every row of a query into the fields that columns names.
func collect[T any](ctx context.Context, s session, columns func(*T) []any, query string, args ...any) (all []T, err error) {
	if err := s.permit(query); err != nil {
		return nil, err
	}
	err = s.ask(ctx, func(ctx context.Context) error {
		rows, err := s.querier.QueryContext(ctx, s.macros.Replace(query), args...)
		if err != nil {
			return err
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			var row T
			if err := rows.Scan(columns(&row)...); err != nil {
				return err
			}
			all = append(all, row)
		}
		return rows.Err()
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func oneColumn[T any](value *T) []any { return []any{value} }

// scalar reads a query that gives exactly one value.
func scalar[T any](ctx context.Context, s session, query string, args ...any) (T, error) {
	values, err := collect(ctx, s, oneColumn[T], query, args...)
	if err != nil {
		var zero T
		return zero, err
	}
	return values[0], nil
}
