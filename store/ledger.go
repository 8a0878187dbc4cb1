package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"iter"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// lockPatience outlasts the time for which a frozen client can keep a lock.
const lockPatience = 45 * time.Second

// Ledger is one run, locked for one transaction.
type Ledger struct {
	// Run is saved at the end, if it was changed.
	Run model.Run
	// Now is the database's clock.
	Now time.Time
	session
}

// Update calls work with a run to itself, and commits all its changes or none.
// It returns the run as saved. work must not use the DB, except for Plan.
//
// A caller with a deadline waits only briefly for the lock, since it will try again.
func (s *DB) Update(ctx context.Context, key model.RunKey, work func(*Ledger) error) (model.Run, error) {
	if s.readOnly {
		return model.Run{}, s.explain(errOpenedReadOnly)
	}
	_, hurried := ctx.Deadline()
	for giveUp := time.Now().Add(lockPatience); ; {
		began := false
		run, err := s.update(ctx, key, func(l *Ledger) error { began = true; return work(l) })
		if began || postgresCode(err) != codeLockTimeout {
			return run, err
		}
		if hurried || time.Now().After(giveUp) {
			return run, s.nameLocker(ctx, key.ID, err)
		}
	}
}

func (s *DB) nameLocker(ctx context.Context, runID int64, timeout error) error {
	pid, err := scalar[int64](ctx, s.session, "SELECT coalesce((SELECT {locker} FROM runs WHERE id = $1), 0)", runID)
	if err != nil || pid == 0 {
		return timeout
	}
	return s.explain(fmt.Errorf("its process %d keeps run %d locked; if that lasts, end the process, or thaw it if it is frozen", pid, runID))
}

func (s *DB) update(ctx context.Context, key model.RunKey, work func(*Ledger) error) (model.Run, error) {
	var l Ledger
	err := s.transact(ctx, func(tx session) error {
		l.session = tx
		fields := func(r *model.Run) []any { return append(runFields(r), millis{&l.Now}) }
		runs, err := collect(ctx, tx, fields, "SELECT "+runColumns+", {now} FROM runs WHERE "+byKey+" {lock}", key.ID, key.UID)
		if l.Run, err = onlyRun(runs, err, key.ID); err != nil {
			return err
		}
		if err := work(&l); err != nil || reflect.DeepEqual(l.Run, runs[0]) {
			return err
		}
		return l.saveRun(ctx)
	})
	if err != nil {
		return model.Run{}, err
	}
	return l.Run, nil
}

func (l *Ledger) saveRun(ctx context.Context) error {
	run := &l.Run
	decimal := func(n *big.Int) sql.NullString { return sql.NullString{String: n.String(), Valid: n != nil} }
	finishedAt := sql.NullInt64{Int64: run.FinishedAt.UnixMilli(), Valid: !run.FinishedAt.IsZero()}
	_, err := l.exec(ctx, `
		UPDATE runs SET mode = $2, state = $3, failure = $4, total = $5, progress = $6, rechecking = $7,
			finished_at = $8, next_task = $9, name = $10, priority = $11, redundancy = $12,
			total_checksum = $13, tasks_confirmed = $14, reviewed = $15, stuck_among = $16, former_total = $17,
			passes = $18, caveats = $19
		WHERE id = $1`,
		run.ID, run.Mode, run.State, run.Failure, decimal(run.Total), asJSON(&run.Progress), run.Rechecking,
		finishedAt, run.NextTask, run.Name, run.Priority, run.Redundancy,
		run.TotalChecksum, run.TasksConfirmed, run.Reviewed, asJSON(&run.StuckAmong), decimal(run.FormerTotal),
		asJSON(&run.Passes), asJSON(&run.Caveats))
	return err
}

// TakeInbox removes and returns up to limit of the run's new answers, oldest first.
func (l *Ledger) TakeInbox(ctx context.Context, limit int) ([]model.Answer, error) {
	fields := func(a *model.Answer) []any { return append(inboxFields(a), &a.Seq, &a.Wall) }
	answers, err := collect(ctx, l.session, fields, `
		DELETE FROM inbox WHERE id IN (SELECT id FROM inbox WHERE run_id = $1 ORDER BY id LIMIT $2)
		RETURNING `+inboxColumns+", id, wall_ns", l.Run.ID, limit)
	slices.SortFunc(answers, func(a, b model.Answer) int { return cmp.Compare(a.Seq, b.Seq) })
	return answers, err
}

// Answers is like DB.Answers.
func (l *Ledger) Answers(ctx context.Context, tasks []int64) ([]model.Answer, error) {
	return l.answersTo(ctx, l.Run.ID, tasks)
}

// AnswersBetween is like Answers for the tasks from first to last.
func (l *Ledger) AnswersBetween(ctx context.Context, first, last int64) ([]model.Answer, error) {
	return collect(ctx, l.session, answerFields, "SELECT "+answerColumns+
		" FROM answers WHERE run_id = $1 AND task BETWEEN $2 AND $3 ORDER BY task, seq", l.Run.ID, first, last)
}

// Tasks is like DB.Tasks.
func (l *Ledger) Tasks(ctx context.Context) iter.Seq2[[]model.Answer, error] {
	return byTask(ctx, l.Run.ID, 0, l.answersPage)
}

// Accepted streams the accepted answers in task order, starting at a task.
func (l *Ledger) Accepted(ctx context.Context, from int64) iter.Seq2[model.Answer, error] {
	return OnlyAccepted(byTask(ctx, l.Run.ID, from, l.acceptedPage))
}

// OnlyAccepted picks each task's accepted answer, where it has one.
func OnlyAccepted(tasks iter.Seq2[[]model.Answer, error]) iter.Seq2[model.Answer, error] {
	return func(yield func(model.Answer, error) bool) {
		for answers, err := range tasks {
			if err != nil {
				yield(model.Answer{}, err)
			}
			for _, a := range answers {
				if a.Verdict == model.Accepted && !yield(a, nil) {
					return
				}
			}
		}
	}
}

// TasksAnsweredBy lists up to limit tasks, starting at a task, that have an
// answer from a host that is withdrawn, or one that is not.
func (l *Ledger) TasksAnsweredBy(ctx context.Context, host string, withdrawn bool, from int64, limit int) ([]int64, error) {
	tasks, err := collect(ctx, l.patient(), oneColumn[int64], `
		SELECT task FROM answers WHERE run_id = $1 AND task >= $2 AND host = $3 AND (verdict = 'withdrawn') = $5
		ORDER BY task LIMIT $4`, l.Run.ID, from, host, limit, withdrawn)
	return slices.Compact(tasks), err
}

// Save stores rulings, and keeps the run's count of tasks done and its task map in step with them.
func (l *Ledger) Save(ctx context.Context, rulings []model.Ruling) error {
	// A task's old accepted answer must step down before its new one steps up.
	var others, accepted table
	done := map[int64]int64{}
	for _, r := range rulings {
		row := append(inboxRow(r.Answer), r.RecordedAt.UnixMilli(), r.Seq, r.Verdict, r.Check)
		if r.Was == model.Accepted {
			done[bucketOf(l.Run, r.Task)]--
		}
		if r.Verdict == model.Accepted {
			done[bucketOf(l.Run, r.Task)]++
			accepted.add(row...)
		} else {
			others.add(row...)
		}
	}
	for _, rows := range []table{others, accepted} {
		err := l.insert(ctx, rows, `
			INSERT INTO answers (run_id, `+answerColumns+`)
			SELECT $2, `+inboxValues+`, CAST(value->>10 AS bigint), CAST(value->>11 AS bigint), value->>12, value->>13 FROM {rows} WHERE true
			ON CONFLICT (run_id, task, seq) DO UPDATE SET verdict = excluded.verdict, picked = excluded.picked`)
		if err != nil {
			return err
		}
	}
	return l.addToBuckets(ctx, done)
}

// insert runs a statement with the rows as $1 and the run's ID as $2, if there are any rows.
func (l *Ledger) insert(ctx context.Context, rows table, statement string) error {
	if len(rows) == 0 {
		return nil
	}
	_, err := l.exec(ctx, statement, asJSON(&rows), l.Run.ID)
	return err
}
