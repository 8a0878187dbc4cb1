package scheduler

import (
	"slices"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
)

const plenty = 1 << 40

func admitted(s *shares, demands []demand) bool {
	runs := make([]model.Run, len(demands))
	for i, d := range demands {
		runs[i].ID, runs[i].Priority = d.run, d.priority
	}
	return s.admit(runs)
}

func TestTheWindowIsDivided(t *testing.T) {
	for why, c := range map[string]struct {
		demands []demand
		want    []grant
	}{
		"long tasks: one a thread": {
			[]demand{{run: 1, taskSeconds: 60, available: plenty, queued: 3, threads: 8}}, []grant{{1, 5}}},
		"short tasks: half a second a thread": {
			[]demand{{run: 1, taskSeconds: 0.125, available: plenty, threads: 8}}, []grant{{1, 32}}},
		"tiny tasks: bounded": {
			[]demand{{run: 1, taskSeconds: 1e-9, available: plenty, threads: 1000}}, []grant{{1, mostInWindow}}},
		"no workers: ready for the first": {
			[]demand{{run: 1, taskSeconds: 60, available: plenty}}, []grant{{1, 1}}},
		"lost jobs need no room": {
			[]demand{{run: 1, taskSeconds: 60, available: plenty, queued: 8, lost: 3, threads: 8}}, []grant{{1, 3}}},
		"higher priority first, the rest to the next": {
			[]demand{{run: 1, taskSeconds: 1, available: plenty, threads: 8}, {run: 2, priority: 1, taskSeconds: 60, available: 6, threads: 8}},
			[]grant{{2, 6}, {1, 2}}},
		"equals share by CPU time": {
			[]demand{{run: 1, taskSeconds: 30, available: plenty, threads: 8}, {run: 2, taskSeconds: 10, available: plenty, threads: 8}},
			[]grant{{2, 6}, {1, 2}}},
		"a run that no worker knows takes no room": {
			[]demand{{run: 1, priority: 1, taskSeconds: 60, available: plenty, queued: 8}, {run: 2, taskSeconds: 60, available: plenty, threads: 8}},
			[]grant{{2, 8}}},
	} {
		var s shares
		admitted(&s, c.demands)
		if got := s.divide(c.demands); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", why, got, c.want)
		}
	}
}

func TestANewcomerNeitherWaitsForAnOldRunNorStarvesIt(t *testing.T) {
	var s shares
	old := demand{run: 1, taskSeconds: 60, available: plenty, threads: 1}
	newcomer := demand{run: 2, taskSeconds: 1, available: plenty, threads: 1}
	admitted(&s, []demand{old})
	for range 1000 {
		s.divide([]demand{old})
	}
	if admitted(&s, []demand{old}) || !admitted(&s, []demand{old, newcomer}) {
		t.Error("only a change of runs should refill the queue")
	}
	ahead := 0
	for s.divide([]demand{old, newcomer})[0].run == newcomer.run && ahead < 1000 {
		ahead++
	}
	if ahead < 59 || ahead > 120 {
		t.Errorf("the newcomer sent %d one-second tasks before the old run's next one-minute task", ahead)
	}
}
