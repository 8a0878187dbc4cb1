package store

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"reflect"
	"slices"
	"time"
)

// Ledger is one run, locked for one transaction.
type Ledger struct {
	// Run is saved at the end, if it was changed.
	Run Run
	// Now is the database's clock.
	Now time.Time
	session
}

// Update calls work with a run to itself, and commits all its changes or none.
// It returns the run as saved. work must not use the Store, except for Plan.
func (s *Store) Update(ctx context.Context, id int64, work func(*Ledger) error) (Run, error) {
	var l Ledger
	err := s.transact(ctx, func(tx session) error {
		l.session = tx
		fields := func(r *Run) []any { return append(runFields(r), millis{&l.Now}) }
		runs, err := collect(ctx, tx, fields, "SELECT "+runColumns+", {now} FROM runs WHERE id = $1 {lock}", id)
		if l.Run, err = onlyRun(runs, err, id); err != nil {
			return err
		}
		if err := work(&l); err != nil || reflect.DeepEqual(l.Run, runs[0]) {
			return err
		}
		return l.saveRun(ctx)
	})
	if err != nil {
		return Run{}, err
	}
	return l.Run, nil
}

func (l *Ledger) saveRun(ctx context.Context) error {
	run := &l.Run
	total := sql.NullString{String: run.Total.String(), Valid: run.Total != nil}
	finishedAt := sql.NullInt64{Int64: run.FinishedAt.UnixMilli(), Valid: !run.FinishedAt.IsZero()}
	_, err := l.exec(ctx, `
		UPDATE runs SET mode = $2, state = $3, failure = $4, total = $5, progress = $6, rechecking = $7,
			finished_at = $8, next_task = $9, name = $10, priority = $11
		WHERE id = $1`,
		run.ID, run.Mode, run.State, run.Failure, total, asJSON(&run.Progress), run.Rechecking,
		finishedAt, run.nextTask, run.Name, run.Priority)
	return err
}

// Rewind makes the search for tasks that need a job go back to a task.
func (l *Ledger) Rewind(task int64) { l.Run.nextTask = min(l.Run.nextTask, task) }

// TakeInbox removes and returns up to limit of the run's new answers, oldest first.
func (l *Ledger) TakeInbox(ctx context.Context, limit int) ([]Answer, error) {
	fields := func(a *Answer) []any { return append(inboxFields(a), &a.Seq) }
	answers, err := collect(ctx, l.session, fields, `
		DELETE FROM inbox WHERE id IN (SELECT id FROM inbox WHERE run_id = $1 ORDER BY id LIMIT $2)
		RETURNING `+inboxColumns+", id", l.Run.ID, limit)
	slices.SortFunc(answers, func(a, b Answer) int { return cmp.Compare(a.Seq, b.Seq) })
	return answers, err
}

// Answers is like Store.Answers.
func (l *Ledger) Answers(ctx context.Context, tasks []int64) ([]Answer, error) {
	return l.answersTo(ctx, l.Run.ID, tasks)
}

// Accepted streams the accepted answers in task order, starting at a task.
func (l *Ledger) Accepted(ctx context.Context, from int64) iter.Seq2[Answer, error] {
	return pageAccepted(from, func(from int64, limit int) ([]Answer, error) {
		return l.acceptedPage(ctx, l.Run.ID, from, limit)
	})
}

// TasksAnsweredBy lists up to limit tasks, starting at a task, that have an
// answer from a host that is not withdrawn.
func (l *Ledger) TasksAnsweredBy(ctx context.Context, host string, from int64, limit int) ([]int64, error) {
	tasks, err := collect(ctx, l.session, oneColumn[int64], `
		SELECT task FROM answers WHERE run_id = $1 AND task >= $2 AND host = $3 AND verdict <> 'withdrawn'
		ORDER BY task LIMIT $4`, l.Run.ID, from, host, limit)
	return slices.Compact(tasks), err
}

// Ruling gives an answer a new verdict.
type Ruling struct {
	Answer
	Was Verdict // empty for an answer that is new
}

// Save stores rulings, and keeps the run's count of tasks done, the hosts'
// shares and the task map in step with them.
func (l *Ledger) Save(ctx context.Context, rulings []Ruling) error {
	// A task's old accepted answer must step down before its new one steps up.
	var others, accepted table
	var sums sumChanges
	for _, r := range rulings {
		row := append(r.inboxRow(), r.RecordedAt.UnixMilli(), r.Seq, r.Verdict)
		if r.Was == Accepted {
			sums.add(&l.Run, r.Answer, -1)
		}
		if r.Verdict == Accepted {
			sums.add(&l.Run, r.Answer, +1)
			accepted.add(row...)
		} else {
			others.add(row...)
		}
	}
	for _, rows := range []table{others, accepted} {
		err := l.insert(ctx, rows, `
			INSERT INTO answers (run_id, `+answerColumns+`)
			SELECT $2, `+inboxValues+`, CAST(value->>7 AS bigint), CAST(value->>8 AS bigint), value->>9 FROM {rows} WHERE true
			ON CONFLICT (run_id, task, seq) DO UPDATE SET verdict = excluded.verdict`)
		if err != nil {
			return err
		}
	}
	return sums.save(ctx, l)
}

// insert runs a statement with the rows as $1 and the run's ID as $2, if there are any rows.
func (l *Ledger) insert(ctx context.Context, rows table, statement string) error {
	if len(rows) == 0 {
		return nil
	}
	_, err := l.exec(ctx, statement, asJSON(&rows), l.Run.ID)
	return err
}

// Jobs returns the open jobs of the given tasks.
func (l *Ledger) Jobs(ctx context.Context, tasks []int64) ([]Job, error) {
	return collect(ctx, l.session, jobFields, "SELECT "+jobColumns+" FROM jobs WHERE run_id = $2 AND task {in list}",
		asJSON(&tasks), l.Run.ID)
}

// HasJobs reports whether the run has any open job.
func (l *Ledger) HasJobs(ctx context.Context) (bool, error) {
	return scalar[bool](ctx, l.session, "SELECT EXISTS (SELECT 1 FROM jobs WHERE run_id = $1)", l.Run.ID)
}

// ReplaceJobs closes the jobs of some tasks, and then opens waiting jobs. Of
// those it reads Task, Round, Reason and Avoid.
func (l *Ledger) ReplaceJobs(ctx context.Context, closed []int64, opened []Job) error {
	if len(closed) > 0 {
		if _, err := l.exec(ctx, "DELETE FROM jobs WHERE run_id = $2 AND task {in list}", asJSON(&closed), l.Run.ID); err != nil {
			return err
		}
	}
	return l.insertJobs(ctx, opened, jobWaiting, "")
}

// Hosts returns the hosts that are distrusted, and the others that have a live worker.
func (l *Ledger) Hosts(ctx context.Context) (live, distrusted []string, err error) {
	if live, err = l.liveHosts(ctx, l.Run.Spec.Version); err != nil {
		return nil, nil, err
	}
	distrusted, err = l.distrusted(ctx)
	return live, distrusted, err
}

// AddSample adds the run's present progress to its history.
func (l *Ledger) AddSample(ctx context.Context) error {
	_, err := l.exec(ctx, `
		INSERT INTO samples (run_id, taken_at, tasks_done, projection) VALUES ($1, $2, $3, $4)
		ON CONFLICT (run_id, taken_at) DO UPDATE SET tasks_done = excluded.tasks_done, projection = excluded.projection`,
		l.Run.ID, l.Now.UnixMilli(), l.Run.Progress.TasksDone, asJSON(&l.Run.Progress.Projection))
	return err
}

// ThinSamples drops every second sample of the run's history.
func (l *Ledger) ThinSamples(ctx context.Context) error {
	_, err := l.exec(ctx, `
		DELETE FROM samples WHERE run_id = $1 AND taken_at IN (
			SELECT taken_at FROM (
				SELECT taken_at, row_number() OVER (ORDER BY taken_at) AS place FROM samples WHERE run_id = $1
			) AS numbered WHERE place % 2 = 0)`, l.Run.ID)
	return err
}
