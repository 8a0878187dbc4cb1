package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"math/big"
	"time"
)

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
