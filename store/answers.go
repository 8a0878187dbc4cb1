package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/big"
	"strings"
	"time"

	"github.com/nqueens/nqueens/search"
)

// Verdict is what the aggregator made of an answer.
type Verdict string

// The verdicts. A task has at most one accepted answer, and only that one is summed.
const (
	Accepted  Verdict = "accepted"
	Agrees    Verdict = "agrees"    // with the accepted answer
	Disputed  Verdict = "disputed"  // the task's answers differ, and a further count must decide
	Outvoted  Verdict = "outvoted"  // lost a dispute
	Withdrawn Verdict = "withdrawn" // its host was distrusted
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

// Check reports why an answer cannot belong to a run.
func (r Run) Check(a Answer) error {
	switch {
	case !r.Has(a.Task):
		return fmt.Errorf("run %d has no task %d", r.ID, a.Task)
	case a.Subtotal == nil || a.Subtotal.Sign() < 0 || a.CPU < 0:
		return fmt.Errorf("task %d has a missing or negative subtotal or CPU time", a.Task)
	case strings.ContainsRune(a.Host+string(a.Kernel)+a.Build, 0):
		return fmt.Errorf("task %d has a NUL character in its host, kernel or build", a.Task)
	}
	return nil
}

const (
	inboxColumns  = "task, round, subtotal, host, kernel, build, cpu_ns, recorded_at"
	answerColumns = inboxColumns + ", seq, verdict"
	// inboxValues reads the first seven of inboxColumns from {rows}.
	inboxValues = `CAST(value->>0 AS bigint), CAST(value->>1 AS bigint), value->>2, value->>3, value->>4, value->>5,
		CAST(value->>6 AS bigint)`
	answerPage = 4096
)

func inboxFields(a *Answer) []any {
	return []any{&a.Task, &a.Round, asJSON(&a.Subtotal), &a.Host, &a.Kernel, &a.Build, &a.CPU, millis{&a.RecordedAt}}
}

func answerFields(a *Answer) []any { return append(inboxFields(a), &a.Seq, &a.Verdict) }

func (a Answer) inboxRow() []any {
	return []any{a.Task, a.Round, a.Subtotal.String(), a.Host, a.Kernel, a.Build, a.CPU}
}

// Record durably commits answers to a run's inbox. It is safe to repeat after
// an error. It returns ErrNoRun, and stores nothing, unless the database has a
// run with the same random identifier and plan.
func (s *Store) Record(ctx context.Context, run Run, answers ...Answer) error {
	if len(answers) == 0 {
		return nil
	}
	var rows table
	for _, answer := range answers {
		if err := run.Check(answer); err != nil {
			return fmt.Errorf("%w: %w", errBadAnswer, err)
		}
		rows.add(answer.inboxRow()...)
	}
	stored, err := s.exec(ctx, `
		INSERT INTO inbox (run_id, `+inboxColumns+`)
		SELECT runs.id, `+inboxValues+`, {now} FROM runs, {rows} WHERE runs.uid = $2 AND runs.fingerprint = $3`,
		asJSON(&rows), run.UID, run.Fingerprint)
	if err == nil && stored == 0 {
		return fmt.Errorf("%w: %d", ErrNoRun, run.ID)
	}
	return err
}

// errBadAnswer means that Record will never take an answer.
var errBadAnswer = errors.New("answer refused")

// RunsWithInbox lists the IDs of the runs that have answers for the aggregator.
func (s *Store) RunsWithInbox(ctx context.Context) ([]int64, error) {
	return collect(ctx, s.session, oneColumn[int64], "SELECT DISTINCT run_id FROM inbox")
}

// Accepted streams a run's accepted answers in task order. It holds no
// connection between answers, so the loop may use the store.
func (s *Store) Accepted(ctx context.Context, runID int64) iter.Seq2[Answer, error] {
	return pageAccepted(0, func(from int64, limit int) (page []Answer, err error) {
		err = s.read(ctx, func(reader session) error {
			page, err = reader.acceptedPage(ctx, runID, from, limit)
			return err
		})
		return page, err
	})
}

func (s session) acceptedPage(ctx context.Context, runID, from int64, limit int) ([]Answer, error) {
	return collect(ctx, s, answerFields, "SELECT "+answerColumns+` FROM answers
		WHERE run_id = $1 AND task >= $2 AND verdict = 'accepted' ORDER BY task LIMIT $3`, runID, from, limit)
}

// pageAccepted starts with a small page, since a reader often stops at the first hole.
func pageAccepted(from int64, read func(from int64, limit int) ([]Answer, error)) iter.Seq2[Answer, error] {
	return func(yield func(Answer, error) bool) {
		for limit := 16; ; limit = min(4*limit, answerPage) {
			page, err := read(from, limit)
			if err != nil {
				yield(Answer{}, err)
				return
			}
			for _, answer := range page {
				if !yield(answer, nil) {
					return
				}
			}
			if len(page) < limit {
				return
			}
			from = page[len(page)-1].Task + 1
		}
	}
}

// Answers returns every answer to the given tasks, by task and then in order of arrival.
func (s *Store) Answers(ctx context.Context, runID int64, tasks ...int64) ([]Answer, error) {
	return s.answersTo(ctx, runID, tasks)
}

func (s session) answersTo(ctx context.Context, runID int64, tasks []int64) ([]Answer, error) {
	if len(tasks) == 0 {
		return nil, nil
	}
	return collect(ctx, s, answerFields, "SELECT "+answerColumns+" FROM {listed answers} ORDER BY task, seq", asJSON(&tasks), runID)
}

const contestedTasks = `
	SELECT task FROM {contested} WHERE run_id = $1 AND verdict IN ('disputed', 'outvoted')
	GROUP BY task ORDER BY min(verdict), task LIMIT $2`

// Contested returns every answer to up to limit tasks whose answers differ,
// choosing unsettled disputes first.
func (s *Store) Contested(ctx context.Context, runID int64, limit int) ([]Answer, error) {
	tasks, err := collect(ctx, s.session, oneColumn[int64], contestedTasks, runID, limit)
	if err != nil {
		return nil, err
	}
	return s.answersTo(ctx, runID, tasks)
}
