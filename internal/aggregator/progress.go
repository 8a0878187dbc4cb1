package aggregator

import (
	"context"
	"encoding/json"
	"time"

	"github.com/nqueens/nqueens/store"
)

const (
	// longestAdvance bounds the reading that one transaction does to lengthen the stretch.
	longestAdvance = 1 << 16
	mostSamples    = 256
	firstSampleGap = time.Second
)

// updateProgress brings the run's summary up to date with its answers.
func (b *book) updateProgress(ctx context.Context) error {
	progress := &b.Run.Progress
	behind := b.tally.Behind && b.Run.State == store.Running
	if !b.changed && !behind {
		return nil
	}
	if err := b.advanceStretch(ctx); err != nil {
		return err
	}
	progress.Projection = b.tally.project(b.plan)
	b.tally.forecast(progress, b.Run.Tasks(), b.Now)
	if err := b.sample(ctx); err != nil {
		return err
	}
	var err error
	progress.Tally, err = json.Marshal(b.tally)
	return err
}

// advanceStretch takes in the accepted answers that follow the stretch without a hole.
func (b *book) advanceStretch(ctx context.Context) error {
	shard, taken := b.Run.Shard, 0
	for answer, err := range b.Accepted(ctx, b.tally.Stretch) {
		if err != nil {
			return err
		}
		if answer.Task != shard.Task(shard.Below(b.tally.Stretch)) || taken == longestAdvance {
			break
		}
		b.tally.Stretch = answer.Task + 1
		b.tally.count(b.plan, answer, +1)
		taken++
	}
	b.tally.Behind = taken == longestAdvance
	return nil
}

// sample keeps the history bounded: when it is full, half goes and the gap doubles.
func (b *book) sample(ctx context.Context) error {
	history := &b.tally.History
	if b.Now.Sub(history.Last) < history.Gap && b.Run.State != store.Done {
		return nil
	}
	if history.Samples >= mostSamples {
		if err := b.ThinSamples(ctx); err != nil {
			return err
		}
		history.Samples, history.Gap = history.Samples/2, 2*history.Gap
	}
	history.Samples, history.Last = history.Samples+1, b.Now
	return b.AddSample(ctx)
}
