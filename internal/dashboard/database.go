package dashboard

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/nqueens/nqueens/store"
)

// queryLimit bounds a request's use of the database, which may be frozen.
const queryLimit = 4 * time.Second

// opener opens a database read-only when it is needed. A Postgres store is kept,
// since it reconnects by itself. A SQLite file is opened for each request, so
// that it can be moved, replaced or deleted meanwhile.
type opener struct {
	location string
	kept     atomic.Pointer[store.DB]
}

func (d *opener) use(ctx context.Context, work func(*store.DB) error) error {
	if db := d.kept.Load(); db != nil {
		return work(db)
	}
	db, err := store.Open(ctx, d.location, store.Options{ReadOnly: true, Upgrade: true})
	if err != nil {
		return err
	}
	if !store.IsPostgres(d.location) || !d.kept.CompareAndSwap(nil, db) {
		defer db.Close()
	}
	return work(db)
}

// query is use with a time limit.
func (d *opener) query(ctx context.Context, work func(context.Context, *store.DB) error) error {
	ctx, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	err := d.use(ctx, func(db *store.DB) error { return work(ctx, db) })
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("the database gave no answer within %v", queryLimit)
	}
	return err
}

func (d *opener) close() {
	if db := d.kept.Swap(nil); db != nil {
		db.Close()
	}
}
