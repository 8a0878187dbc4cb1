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

// database opens a store read-only when it is needed. A Postgres store is kept,
// since it reconnects by itself. A SQLite file is opened for each request, so
// that it can be moved, replaced or deleted meanwhile.
type database struct {
	location string
	kept     atomic.Pointer[store.Store]
}

func (d *database) use(ctx context.Context, work func(*store.Store) error) error {
	if st := d.kept.Load(); st != nil {
		return work(st)
	}
	st, err := store.Open(ctx, d.location, store.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	if !store.IsPostgres(d.location) || !d.kept.CompareAndSwap(nil, st) {
		defer st.Close()
	}
	return work(st)
}

// query is use with a time limit.
func (d *database) query(ctx context.Context, work func(context.Context, *store.Store) error) error {
	ctx, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	err := d.use(ctx, func(st *store.Store) error { return work(ctx, st) })
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("the database gave no answer within %v", queryLimit)
	}
	return err
}

func (d *database) close() {
	if st := d.kept.Swap(nil); st != nil {
		st.Close()
	}
}
