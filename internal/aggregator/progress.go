// Package aggregator keeps a run's running sums, from which it projects the total and the
// time left. It does no I/O, and no total rests on it.
package aggregator

import (
	"encoding/json"
	"fmt"
	"iter"
	"math/big"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

const (
	// longestAdvance bounds the reading that one transaction does to lengthen the stretch.
	longestAdvance = 1 << 16
	mostSamples    = 256
	firstSampleGap = time.Second
)

// Load reads the tally that is stored with a run.
func Load(plan *search.Plan, run model.Run) (*Tally, error) {
	t := newTally(plan)
	if stored := run.Progress.Tally; stored != nil {
		if err := json.Unmarshal(stored, &t); err != nil || len(t.Parts) != len(plan.Parts()) {
			return nil, fmt.Errorf("the progress of run %d is damaged", run.ID)
		}
	}
	return &t, nil
}

// Note takes in a ruling.
func (t *Tally) Note(plan *search.Plan, ruling model.Ruling, resumedAt time.Time) {
	switch {
	case ruling.Was == model.Accepted && ruling.Verdict == model.Damaged:
		// What it added is no longer known, so the sums start again.
		t.Stretch, t.Parts = 0, newTally(plan).Parts
	case ruling.Was == model.Accepted && ruling.Verdict != model.Accepted:
		t.count(plan, ruling.Answer, -1)
	case ruling.Was != model.Accepted && ruling.Verdict == model.Accepted:
		t.count(plan, ruling.Answer, +1)
	}
	if ruling.Was == "" && ruling.Origin == model.FromJob {
		if idle := t.notePace(ruling.Answer, resumedAt); idle.to.Sub(idle.from) > firstSampleGap {
			t.idle = idle
		}
	}
}

// Advance takes in the accepted answers that follow the stretch without a hole. They must start at Stretch.
func (t *Tally) Advance(plan *search.Plan, run model.Run, accepted iter.Seq2[model.Answer, error]) error {
	taken := 0
	for answer, err := range accepted {
		if err != nil {
			return err
		}
		next := run.Shard.Task(run.Shard.Below(t.Stretch))
		if answer.Task != next || !run.Has(next) || !answer.Intact(run.Fingerprint) || taken == longestAdvance {
			break
		}
		t.Stretch = answer.Task + 1
		t.count(plan, answer, +1)
		taken++
	}
	t.Behind = taken == longestAdvance
	return nil
}

// Sums is the running sum of each of the plan's parts, or nil while any task is missing.
func (t *Tally) Sums(plan *search.Plan) []*big.Int {
	sums := make([]*big.Int, len(t.Parts))
	for i, part := range plan.Parts() {
		if sums[i] = t.Parts[i].Sum; t.Parts[i].Tasks != part.Tasks {
			return nil
		}
	}
	return sums
}

// Sample gives the times to add to the run's history: the two ends of a gap that has just closed, at which
// the run stood as it did before, and perhaps the present. To keep the history bounded, it says when to
// drop every second sample first, and then takes them half as often.
func (t *Tally) Sample(now time.Time, last bool) (before []time.Time, present, thin bool) {
	history := &t.History
	if t.idle.to.Sub(t.idle.from) > history.Gap {
		before = []time.Time{t.idle.from, t.idle.to}
	}
	if now.Sub(history.Last).Abs() < history.Gap && !last && before == nil {
		return nil, false, false
	}
	if thin = history.Samples >= mostSamples; thin {
		history.Samples, history.Gap = history.Samples/2, 2*history.Gap
	}
	history.Samples, history.Last = history.Samples+len(before)+1, now
	return before, true, thin
}

// Summarize brings a run's progress up to date, given how many of its done tasks are due a recount.
func (t *Tally) Summarize(plan *search.Plan, run *model.Run, recounts int64, now time.Time) (err error) {
	run.Progress.Projection = t.project(plan)
	// An interval of no width would pass off an unchecked sum as the total.
	if p := run.Progress.Projection; p != nil && run.State != model.Done && (recounts > 0 || run.Rechecking || p.Low == p.High) {
		run.Progress.Projection = nil
	}
	t.forecast(&run.Progress, run.Tasks()+recounts, now)
	run.Progress.Tally, err = json.Marshal(t)
	return err
}
