package gateway

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	snapshotAge = time.Second
	// snapshotGap bounds the queries that strangers with made-up tokens can cause.
	snapshotGap = 100 * time.Millisecond
)

// snapshot is something read from the servers, and shared by all requests for a second.
type snapshot[T any] struct {
	read    func(context.Context) (T, error)
	last    atomic.Pointer[reading[T]]
	reading singleflight.Group
}

type reading[T any] struct {
	began time.Time
	value T
	err   error
}

func (s *snapshot[T]) recent(ctx context.Context) (T, error) {
	return s.since(ctx, time.Now().Add(-snapshotAge))
}

// since gives a value that was read after a time.
func (s *snapshot[T]) since(ctx context.Context, earliest time.Time) (value T, err error) {
	for {
		if last := s.last.Load(); last != nil && last.began.After(earliest) {
			return last.value, last.err
		}
		select {
		case <-s.reading.DoChan("", s.refresh):
		case <-ctx.Done():
			return value, ctx.Err()
		}
	}
}

func (s *snapshot[T]) refresh() (any, error) {
	if last := s.last.Load(); last != nil {
		time.Sleep(snapshotGap - time.Since(last.began))
	}
	ctx, cancel := context.WithTimeout(context.Background(), queryLimit)
	defer cancel()
	next := &reading[T]{began: time.Now()}
	next.value, next.err = s.read(ctx)
	s.last.Store(next)
	return nil, nil
}
