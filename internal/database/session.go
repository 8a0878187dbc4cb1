package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"time"
)

// dialect is all that differs between the databases. Queries are written once,
// with these macros:
//
//	{now}             the database's clock, in milliseconds
//	{lock}            after a SELECT: keep other ledgers off the row
//	{rows}            a table of the elements, named value, of the JSON list in $1
//	{in list}         after a column: is one of the integers of the JSON list in $1
//	{listed answers}  after FROM: the answers of run $2 to the tasks of the JSON list in $1
//	{unsynced}        a true condition; the statement need not survive a crash
//	{contested}       the table answers, read through its index of disputes, which SQLite would not choose
//	{damaged}         likewise, through its index of damaged answers
type dialect struct {
	macros *strings.Replacer
	// begin starts every transaction.
	begin string
	// serialize makes a transaction the only one that is creating a run.
	serialize string
	// explain turns a driver's error into one for users, and nil into nil.
	explain func(error) error
}

type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// session runs queries on a database or inside a transaction.
type session struct {
	querier querier
	dialect
}

// exec returns the number of rows changed.
func (s session) exec(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := s.querier.ExecContext(ctx, s.macros.Replace(query), args...)
	if err != nil {
		return 0, s.explain(err)
	}
	return result.RowsAffected()
}

// collect reads every row of a query into the fields that columns names.
func collect[T any](ctx context.Context, s session, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := s.querier.QueryContext(ctx, s.macros.Replace(query), args...)
	if err != nil {
		return nil, s.explain(err)
	}
	defer func() { _ = rows.Close() }()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, s.explain(err)
		}
		all = append(all, row)
	}
	return all, s.explain(rows.Err())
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

// jsonText is a value kept in a column, or passed to a query, as JSON.
type jsonText[T any] struct{ value *T }

func asJSON[T any](value *T) jsonText[T] { return jsonText[T]{value} }

func (j jsonText[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(j.value)
	return string(text), err
}

func (j jsonText[T]) Scan(column any) error {
	var text sql.NullString
	if err := text.Scan(column); err != nil || !text.Valid {
		return err
	}
	if err := json.Unmarshal([]byte(text.String), j.value); err != nil {
		return fmt.Errorf("the stored value is damaged: %w", err)
	}
	return nil
}

// count reads a subtotal or a total. Anything but digits leaves nil, for the rules to call damaged.
type count struct{ value **big.Int }

func (c count) Scan(column any) error {
	var text sql.NullString
	err := text.Scan(column)
	if value, ok := new(big.Int).SetString(text.String, 10); ok && value.Sign() >= 0 {
		*c.value = value
	}
	return err
}

// millis reads a time column. NULL leaves the zero time.
type millis struct{ time *time.Time }

func (m millis) Scan(column any) error {
	var value sql.NullInt64
	err := value.Scan(column)
	if value.Valid {
		*m.time = time.UnixMilli(value.Int64).UTC()
	}
	return err
}

// table holds rows for the {rows} macro, so that a batch of any size is one statement.
type table [][]any

func (t *table) add(columns ...any) { *t = append(*t, columns) }
