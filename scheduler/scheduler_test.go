package scheduler

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
)

func TestLostJobsAreSentAgain(t *testing.T) {
	redis := testserver.Redis(t)
	db, q := teststore.Open(t, testserver.Database(t)), must.Get(queue.Open(t.Context(), redis.URL))
	defer q.Close()
	// Tasks this long make a window of one.
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 24}, Method: search.Prefix, TasksWanted: 100}))
	run := must.Get(db.CreateRun(t.Context(), plan, model.Settings{Mode: model.Queued}))

	var lost atomic.Int64
	s := New(db, q, Config{Heartbeat: 100 * time.Millisecond, OnLost: func(jobs int64) { lost.Add(jobs) }})
	ctx, stop := context.WithCancel(t.Context())
	var done sync.WaitGroup
	done.Go(func() {
		if err := s.Run(ctx); err != nil {
			t.Error(err)
		}
	})
	defer done.Wait()
	defer stop()
	awaitPending := func(what string, jobs ...model.Job) {
		t.Helper()
		var want []string
		for _, job := range jobs {
			want = append(want, messageFor(run, job).ID())
		}
		testserver.Eventually(t, what, func() bool {
			pending, err := q.Pending()
			return err == nil && slices.Equal(pending, want)
		})
	}
	awaitPending("the window is filled", model.Job{Attempt: 1})

	redis.Kill()
	testserver.Eventually(t, "status can tell that Redis is away", func() bool {
		return s.Health() != nil && must.Get(db.Processes(ctx))[0].Trouble != ""
	})
	redis.Restart()
	awaitPending("the lost message is sent again", model.Job{Attempt: 2})

	// A worker with no heartbeat takes the job.
	if _, claimed, err := db.Claim(ctx, run, 0, 0, model.NewProcess(model.RoleWorker)); err != nil || !claimed {
		t.Fatalf("claimed: %v (%v)", claimed, err)
	}
	testserver.Eventually(t, "the lost worker's job is sent again", func() bool {
		return slices.Contains(must.Get(q.Pending()), messageFor(run, model.Job{Attempt: 3}).ID())
	})
	if lost.Load() != 2 || s.Health() != nil {
		t.Errorf("%d lost jobs; health %v", lost.Load(), s.Health())
	}

	must.Get(coordinator.Stop(ctx, db, run.RunKey, model.Paused))
	awaitPending("a paused run's messages are taken back")
}
