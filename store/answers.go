package store

import (
	"context"
	"fmt"
	"iter"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

const (
	inboxColumns  = "task, round, subtotal, host, kernel, build, cpu_ns, origin, checksum, card, recorded_at"
	answerColumns = inboxColumns + ", seq, verdict, picked"
	// inboxValues reads all but the last of inboxColumns from {rows}.
	inboxValues = `CAST(value->>0 AS bigint), CAST(value->>1 AS bigint), value->>2, value->>3, value->>4, value->>5,
		CAST(value->>6 AS bigint), value->>7, value->>8, value->>9`
	answerPage = 4096
)

func inboxFields(a *model.Answer) []any {
	return []any{&a.Task, &a.Round, count{&a.Subtotal}, &a.Host, &a.Kernel, &a.Build, &a.CPU, origin{a}, &a.Checksum, &a.Card, millis{&a.RecordedAt}}
}

func answerFields(a *model.Answer) []any { return append(inboxFields(a), &a.Seq, &a.Verdict, &a.Check) }

// origin reads that column, which must come after the round.
type origin struct{ answer *model.Answer }

func (o origin) Scan(column any) error {
	text, _ := column.(string)
	if o.answer.Origin = model.Origin(text); text == "" {
		o.answer.Origin = model.OriginOfRound(o.answer.Round)
	}
	return nil
}

func inboxRow(a model.Answer) []any {
	if a.Subtotal == nil { // it is damaged beyond reading
		a.Subtotal = big.NewInt(-1)
	}
	return []any{a.Task, a.Round, a.Subtotal.String(), a.Host, a.Kernel, a.Build, a.CPU, a.Origin, a.Checksum, a.Card}
}

// Record durably commits answers to a run's inbox. It is safe to repeat after
// an error. It returns ErrNoRun, and stores nothing, unless the database has a
// run with the same random identifier and plan.
func (s *DB) Record(ctx context.Context, run model.Run, answers ...model.Answer) error {
	if len(answers) == 0 {
		return nil
	}
	var rows table
	for _, answer := range answers {
		if err := run.Check(answer); err != nil {
			return fmt.Errorf("%w: %w", model.ErrBadAnswer, err)
		}
		rows.add(append(inboxRow(answer), answer.Wall)...)
	}
	stored, err := s.exec(ctx, `
		INSERT INTO inbox (run_id, `+inboxColumns+`, wall_ns)
		SELECT runs.id, `+inboxValues+`, {now}, CAST(value->>10 AS bigint) FROM runs, {rows} WHERE runs.uid = $2 AND runs.fingerprint = $3`,
		asJSON(&rows), run.UID, run.Fingerprint)
	if err == nil && stored == 0 {
		return fmt.Errorf("%w: %d", model.ErrNoRun, run.ID)
	}
	return err
}

// Inbox lists a run's answers that have not been judged, oldest first.
func (s *DB) Inbox(ctx context.Context, runID int64) ([]model.Answer, error) {
	return collect(ctx, s.patient(), inboxFields, "SELECT "+inboxColumns+" FROM inbox WHERE run_id = $1 ORDER BY id", runID)
}

// RunsWithInbox lists the IDs of the runs that have answers to be judged.
func (s *DB) RunsWithInbox(ctx context.Context) ([]int64, error) {
	return collect(ctx, s.session, oneColumn[int64], "SELECT DISTINCT run_id FROM inbox")
}

// DoneRunsWithDissent lists the IDs of the finished runs for which Dissents finds any.
func (s *DB) DoneRunsWithDissent(ctx context.Context) (ids []int64, err error) {
	candidates, err := collect(ctx, s.session, oneColumn[int64],
		"SELECT id FROM runs WHERE state = 'done' AND id IN (SELECT run_id FROM inbox)")
	for _, id := range candidates {
		dissents, err := s.Dissents(ctx, id)
		if err != nil {
			return nil, err
		}
		if len(dissents) > 0 {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Dissents lists, by task, the answers in a run's inbox that differ from the accepted ones.
func (s *DB) Dissents(ctx context.Context, runID int64) ([]model.Answer, error) {
	// A subquery that gives a value is looked up for each row, whatever the statistics.
	return collectByIndex(ctx, s, inboxFields, "SELECT "+inboxColumns+` FROM inbox WHERE run_id = $1 AND subtotal <> (
			SELECT subtotal FROM answers WHERE answers.run_id = inbox.run_id AND answers.task = inbox.task AND verdict = 'accepted')
		ORDER BY task, id`, runID)
}

// collectByIndex is collect for a query of answers. Postgres keeps a statement's plan, and one
// made while the table was small would go on reading all of it.
func collectByIndex[T any](ctx context.Context, s *DB, fields func(*T) []any, query string, args ...any) (rows []T, err error) {
	err = s.read(ctx, func(reader session) error {
		rows, err = collect(ctx, reader, fields, query, args...)
		return err
	})
	return rows, err
}

// A pager reads up to limit answers, starting at a task.
type pager func(ctx context.Context, runID, from int64, limit int) ([]model.Answer, error)

func (s session) acceptedPage(ctx context.Context, runID, from int64, limit int) ([]model.Answer, error) {
	return collect(ctx, s, answerFields, "SELECT "+answerColumns+` FROM answers
		WHERE run_id = $1 AND task >= $2 AND verdict = 'accepted' ORDER BY task LIMIT $3`, runID, from, limit)
}

func (s session) answersPage(ctx context.Context, runID, from int64, limit int) ([]model.Answer, error) {
	return collect(ctx, s, answerFields, "SELECT "+answerColumns+` FROM answers
		WHERE run_id = $1 AND task >= $2 ORDER BY task, seq LIMIT $3`, runID, from, limit)
}

// Tasks streams the answers of each task that has any, in order of task and then of
// arrival. It holds no connection between tasks, so the loop may use the database.
func (s *DB) Tasks(ctx context.Context, runID int64) iter.Seq2[[]model.Answer, error] {
	return byTask(ctx, runID, 0, func(ctx context.Context, runID, from int64, limit int) (page []model.Answer, err error) {
		err = s.read(ctx, func(reader session) error {
			page, err = reader.answersPage(ctx, runID, from, limit)
			return err
		})
		return page, err
	})
}

// byTask starts with a small page, since a reader often stops at the first hole.
func byTask(ctx context.Context, runID, from int64, read pager) iter.Seq2[[]model.Answer, error] {
	return func(yield func([]model.Answer, error) bool) {
		for limit := 16; ; {
			page, err := read(ctx, runID, from, limit)
			if err != nil {
				yield(nil, err)
				return
			}
			last, start := len(page) < limit, from
			for len(page) > 0 {
				from = page[0].Task
				size := slices.IndexFunc(page, func(a model.Answer) bool { return a.Task != from })
				if size < 0 && !last {
					break // the next page may have more of this task
				}
				if size < 0 {
					size = len(page)
				}
				if !yield(page[:size:size], nil) {
					return
				}
				page = page[size:]
			}
			if last {
				return
			}
			if limit < answerPage || from == start {
				limit *= 4
			}
		}
	}
}

// Answers returns every answer to the given tasks, by task and then in order of arrival.
func (s *DB) Answers(ctx context.Context, runID int64, tasks ...int64) ([]model.Answer, error) {
	return s.answersTo(ctx, runID, tasks)
}

func (s session) answersTo(ctx context.Context, runID int64, tasks []int64) ([]model.Answer, error) {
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
func (s *DB) Contested(ctx context.Context, runID int64, limit int) ([]model.Answer, error) {
	tasks, err := collectByIndex(ctx, s, oneColumn[int64], contestedTasks, runID, limit)
	if err != nil {
		return nil, err
	}
	return s.answersTo(ctx, runID, tasks)
}

// Disputed sums up the open disputes of each run that has any.
func (s *DB) Disputed(ctx context.Context) ([]model.Disputes, error) {
	return collectByIndex(ctx, s, func(d *model.Disputes) []any { return []any{&d.RunID, &d.Tasks, &d.First} }, `
		SELECT run_id, count(DISTINCT task), min(task) FROM {contested}
		WHERE verdict IN ('disputed', 'outvoted') AND verdict = 'disputed' GROUP BY run_id`)
}

// Damaged returns up to limit answers that did not match their checksums.
func (s *DB) Damaged(ctx context.Context, runID int64, limit int) ([]model.Answer, error) {
	return collectByIndex(ctx, s, answerFields,
		"SELECT "+answerColumns+" FROM {damaged} WHERE run_id = $1 AND verdict = 'damaged' ORDER BY task LIMIT $2", runID, limit)
}
