package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/big"
	"time"

	"github.com/nqueens/nqueens/internal/database"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// Verdict is what was made of an answer.
type Verdict string

// The verdicts. A task has at most one accepted answer, and only that one is summed. An answer
// that does not match its checksum reads as withdrawn.
const (
	Accepted  = Verdict(model.Accepted)
	Agrees    = Verdict(model.Agrees)    // with the accepted answer
	Disputed  = Verdict(model.Disputed)  // the task's answers differ, and a further count must decide
	Outvoted  = Verdict(model.Outvoted)  // lost a dispute
	Withdrawn = Verdict(model.Withdrawn) // its host was distrusted
)

// Answer is one count of one task.
type Answer struct {
	Task int64
	// Round is that of the job answered, or negative if no job asked for it.
	// Recording the same answer for the same round again changes nothing.
	Round    int64
	Subtotal *big.Int
	Host     string
	Kernel   search.Kernel
	Build    string
	CPU      time.Duration

	// The rest is filled in once the answer is stored.
	Seq        int64 // the order of arrival among the task's answers
	Verdict    Verdict
	RecordedAt time.Time
}

func outerAnswer(a model.Answer) Answer {
	if a.Verdict == model.Damaged {
		a.Verdict = model.Withdrawn
	}
	return Answer{a.Task, a.Round, a.Subtotal, a.Host, a.Kernel, a.Build, a.CPU, a.Seq, Verdict(a.Verdict), a.RecordedAt}
}

func (a Answer) inner() model.Answer {
	return model.Answer{
		Task: a.Task, Origin: model.OriginOfRound(a.Round), Round: a.Round, Subtotal: a.Subtotal, Host: a.Host, Kernel: a.Kernel,
		Build: a.Build, CPU: a.CPU, Seq: a.Seq, Verdict: model.Verdict(a.Verdict), RecordedAt: a.RecordedAt,
	}
}

// intact ends with an error at an answer that does not match its checksum, which a caller could not tell.
func intact(fingerprint string, answers iter.Seq2[model.Answer, error], yield func(Answer, error) bool) {
	for a, err := range answers {
		if err == nil && !a.Intact(fingerprint) {
			a, err = model.Answer{}, fmt.Errorf("the stored subtotal of task %d is damaged", a.Task)
		}
		if !yield(outerAnswer(a), err) || err != nil {
			return
		}
	}
}

// Record durably commits answers to a run's inbox. It is safe to repeat after
// an error. It returns ErrNoRun, and stores nothing, unless the database has a
// run with the same random identifier and plan.
func (s *Store) Record(ctx context.Context, run Run, answers ...Answer) error {
	return s.db().Record(ctx, run.inner(), each(answers, Answer.inner)...)
}

// RunsWithInbox lists the IDs of the runs that have answers to be judged.
func (s *Store) RunsWithInbox(ctx context.Context) ([]int64, error) { return s.db().RunsWithInbox(ctx) }

// Accepted streams a run's accepted answers in task order. It holds no
// connection between answers, so the loop may use the store.
func (s *Store) Accepted(ctx context.Context, runID int64) iter.Seq2[Answer, error] {
	return func(yield func(Answer, error) bool) {
		switch run, err := s.db().Run(ctx, model.RunKey{ID: runID}); {
		case err == nil:
			intact(run.Fingerprint, database.OnlyAccepted(s.db().Tasks(ctx, runID)), yield)
		case !errors.Is(err, ErrNoRun):
			yield(Answer{}, err)
		}
	}
}

// Answers returns every answer to the given tasks, by task and then in order of arrival.
func (s *Store) Answers(ctx context.Context, runID int64, tasks ...int64) ([]Answer, error) {
	answers, err := s.db().Answers(ctx, runID, tasks...)
	return each(answers, outerAnswer), err
}

// Contested returns every answer to up to limit tasks whose answers differ, choosing unsettled disputes first.
func (s *Store) Contested(ctx context.Context, runID int64, limit int) ([]Answer, error) {
	answers, err := s.db().Contested(ctx, runID, limit)
	return each(answers, outerAnswer), err
}
