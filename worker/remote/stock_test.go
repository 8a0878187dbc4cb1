package remote

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAsMuchIsFetchedAheadAsTheRoundTripCallsFor(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		threads         int
		task, roundTrip time.Duration
		want            int
	}{
		{1, 100 * ms, 150 * ms, 5}, {8, 140 * ms, 150 * ms, 26}, {1, 100 * ms, 5 * ms, 1}, {1, time.Second, 5 * ms, 0},
		{64, time.Minute, time.Second, 0}, {2, ms, 150 * ms, 32}, {1, time.Second, time.Minute, 5}, {1, 0, 150 * ms, 0},
	} {
		s := newStock(c.threads, 10*time.Second)
		if s.taskTime, s.roundTrip = c.task, c.roundTrip; s.ahead() != 0 {
			t.Errorf("%+v: it fetches ahead while idle", c)
		}
		if s.busy = c.threads; s.ahead() != c.want {
			t.Errorf("%+v: it fetches %d ahead", c, s.ahead())
		}
	}
}

// The clock is a stub, so the figure is exact.
func TestAFarAwayThreadStaysBusy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const tasks, taskTime, roundTrip = 1000, 100 * time.Millisecond, 150 * time.Millisecond
		s, began := newStock(1, 10*time.Second), time.Now()
		s.noteRoundTrip(roundTrip)
		go func() {
			for jobs := s.order(); jobs > 0; jobs = s.order() {
				time.Sleep(roundTrip)
				s.receive(jobs, make([]stocked, jobs), false)
			}
		}()
		for range tasks {
			s.take(0)
			time.Sleep(taskTime)
		}
		if busy := (tasks * taskTime).Seconds() / time.Since(began).Seconds(); busy < 0.99 {
			t.Errorf("it is busy for %.3f of the time", busy)
		}
		s.close()
		time.Sleep(roundTrip)
	})
}
