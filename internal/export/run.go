package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// Written is what went into an export.
type Written struct {
	Tasks int64
	// Damaged has an answer of each task that was left out for damage.
	Damaged []model.Answer
}

// WriteRun writes a run's accepted subtotals, and the evidence for them, as an export. It only
// reads the database. Whatever keeps the run from having a total also keeps its export from one.
func WriteRun(ctx context.Context, w io.Writer, db *store.DB, run coordinator.Standing) (written Written, err error) {
	plan, err := db.Plan(run.Run)
	if err != nil {
		return written, err
	}
	h := newHeader(plan, run.Shard)
	if run.Conflict != nil {
		h.InQuestion = fmt.Sprintf("another run of the same problem counted %s", run.Conflict.OtherTotal)
	}
	disputes, err := coordinator.OpenDisputes(ctx, db, run.Run)
	if err != nil {
		return written, err
	}
	h.OpenDisputes = disputeEntries(disputes)
	writer, err := newWriter(w, plan, h)
	if err != nil {
		return written, err
	}
	for task, err := range coordinator.Settled(ctx, db, run.Run, func(a model.Answer) { written.Damaged = append(written.Damaged, a) }) {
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
	s := Subtotal{Task: task.Accepted.Task, Claim: claimOf(task.Accepted), RecountDue: task.RecountDue}
	for _, answer := range task.Confirming {
		s.ConfirmedBy = append(s.ConfirmedBy, claimOf(answer).Witness)
	}
	for _, answer := range task.Outvoted {
		s.Outvoted = append(s.Outvoted, claimOf(answer))
	}
	return s
}

func claimOf(a model.Answer) Claim {
	return Claim{a.Subtotal, Witness{Origin{a.Host, string(a.Kernel), a.Build}, float32(a.CPU.Seconds())}, a.Checksum}
}

// answers is the line as the answers that it was made from, with their verdicts.
func (s Subtotal) answers() []model.Answer {
	answer := func(c Claim, verdict model.Verdict) model.Answer {
		return model.Answer{
			Task: s.Task, Subtotal: c.Count, Checksum: c.Checksum, Host: c.Host, Kernel: search.Kernel(c.Kernel), Build: c.Build,
			CPU: time.Duration(math.Round(float64(c.CPUSeconds) * float64(time.Second))), Verdict: verdict,
		}
	}
	answers := []model.Answer{answer(s.Claim, model.Accepted)}
	if s.RecountDue {
		answers[0].Check = model.Redundancy
	}
	for _, witness := range s.ConfirmedBy {
		answers = append(answers, answer(Claim{s.Count, witness, s.Checksum}, model.Agrees))
	}
	for _, lost := range s.Outvoted {
		answers = append(answers, answer(lost, model.Outvoted))
	}
	return answers
}

// Answers yields, for each task in order, the answers of all its lines. The first is the accepted one.
func (l *Ledger) Answers() iter.Seq[[]model.Answer] {
	return func(yield func([]model.Answer) bool) {
		for task, entries := range l.byTask() {
			if !yield(l.answers(task, entries)) {
				return
			}
		}
	}
}

func (l *Ledger) answers(task int64, entries []entry) (answers []model.Answer) {
	for _, e := range entries {
		for _, a := range l.subtotal(task, e).answers() {
			if a.Verdict == model.Accepted && len(answers) > 0 {
				a.Verdict = model.Agrees
			}
			same := func(known model.Answer) bool {
				return known.Host == a.Host && known.Kernel == a.Kernel && known.Subtotal.Cmp(a.Subtotal) == 0
			}
			// A line that names no host may be a copy of any.
			anonymous := a.Verdict == model.Agrees && (a.Host == "" || answers[0].Host == "")
			if i := slices.IndexFunc(answers, same); i >= 0 {
				answers[i].Check = cmp.Or(answers[i].Check, a.Check)
			} else if !anonymous || answers[0].Subtotal.Cmp(a.Subtotal) != 0 {
				answers = append(answers, a)
			}
		}
	}
	return answers
}
