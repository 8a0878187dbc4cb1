package export

import (
	"cmp"
	"context"
	"io"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// Written is what went into an export.
type Written struct {
	Tasks int64
	// Damaged has an answer of each task that was left out for damage.
	Damaged []model.Answer
}

// WriteRun writes the facts of a run as an export, which therefore has the same verdict. It only reads the database.
func WriteRun(ctx context.Context, w io.Writer, db *store.DB, run coordinator.Standing) (written Written, err error) {
	plan, err := db.Plan(run.Run)
	if err != nil {
		return written, err
	}
	facts, err := coordinator.ReadFacts(ctx, db, run)
	if err != nil {
		return written, err
	}
	h, disputes := newHeader(plan, run.Shard), disputeBatches(facts.Disputes)
	h.doubts = doubtsOf(run, facts.Hearsay)
	h.OpenDisputes = disputes[0]
	writer, err := newWriter(w, plan, h)
	for _, more := range disputes[1:] {
		h.doubts = doubts{OpenDisputes: more}
		err = cmp.Or(err, writer.encoder.Encode(h))
	}
	if err != nil {
		return written, err
	}
	for task, err := range facts.Settled(ctx, func(a model.Answer) { written.Damaged = append(written.Damaged, a) }) {
		if err != nil {
			return written, err
		}
		if err := writer.Write(subtotalOf(task)); err != nil {
			return written, err
		}
		written.Tasks++
	}
	return written, writer.Flush()
}

func subtotalOf(task coordinator.SettledTask) Subtotal {
	s := Subtotal{Task: task.Accepted.Task, Claim: claimOf(task.Accepted), RecountDue: task.Need.Reason != "", SpotCheckDue: task.Need.Reason == model.SpotCheck}
	for _, answer := range task.Confirming {
		s.ConfirmedBy = append(s.ConfirmedBy, claimOf(answer).Witness)
	}
	for _, answer := range task.Outvoted {
		s.Outvoted = append(s.Outvoted, claimOf(answer))
	}
	return s
}

func claimOf(a model.Answer) Claim {
	return Claim{a.Subtotal, Witness{Origin{a.Host, string(a.Kernel), a.PublicBuild(), a.Card}, float32(a.CPU.Seconds())}, a.Checksum}
}
