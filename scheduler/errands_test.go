package scheduler

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestASlowErrandHoldsUpOnlyItsOwnRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := errands{ctx: t.Context(), underWay: map[int64]chan error{}}
		summed, failure := make(chan struct{}), errors.New("late")
		quick := func(context.Context) error { return nil }
		if ended, _ := e.try(1, func(context.Context) error { <-summed; return failure }); ended {
			t.Fatal("it ended before it could")
		}
		if ended, _ := e.try(1, quick); ended {
			t.Error("the run got a second errand")
		}
		if ended, err := e.try(2, quick); !ended || err != nil {
			t.Errorf("another run's errand: %t, %v", ended, err)
		}
		close(summed)
		synctest.Wait()
		if ended, err := e.try(1, quick); !ended || !errors.Is(err, failure) || e.pending(1) {
			t.Errorf("after its end: %t, %v", ended, err)
		}
	})
}
