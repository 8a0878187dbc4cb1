package store

import (
	"context"

	"github.com/nqueens/nqueens/internal/model"
)

// mapBuckets is the most buckets in a task map. Stored sums depend on it.
const mapBuckets = 512

func bucketWidth(r model.Run) int64 { return max((r.Tasks()+mapBuckets-1)/mapBuckets, 1) }

func bucketOf(r model.Run, task int64) int64 { return r.Shard.Below(task) / bucketWidth(r) }

func (l *Ledger) addToBuckets(ctx context.Context, done map[int64]int64) error {
	var rows table
	for bucket, tasks := range done {
		rows.add(bucket, tasks)
		l.Run.Progress.TasksDone += tasks
	}
	return l.insert(ctx, rows, `
		INSERT INTO buckets (run_id, bucket, tasks)
		SELECT $2, CAST(value->>0 AS bigint), CAST(value->>1 AS bigint) FROM {rows} WHERE true
		ON CONFLICT (run_id, bucket) DO UPDATE SET tasks = buckets.tasks + excluded.tasks`)
}

// AddShares adds to the hosts' shares, one change for each, and keeps the run's count of tasks confirmed in step.
func (l *Ledger) AddShares(ctx context.Context, changes []model.Share) error {
	var rows table
	for _, c := range changes {
		rows.add(c.Host, c.Tasks, c.CPUSeconds, c.Confirmed, c.Elsewhere, c.Lone[0], c.Lone[1])
		l.Run.TasksConfirmed += c.Confirmed
	}
	return l.insert(ctx, rows, `
		INSERT INTO shares (run_id, host, tasks, cpu_seconds, confirmed, elsewhere, lone_first, lone_second)
		SELECT $2, value->>0, CAST(value->>1 AS bigint), CAST(value->>2 AS double precision),
			CAST(value->>3 AS bigint), CAST(value->>4 AS bigint), CAST(value->>5 AS bigint), CAST(value->>6 AS bigint) FROM {rows} WHERE true
		ON CONFLICT (run_id, host) DO UPDATE
		SET tasks = shares.tasks + excluded.tasks, cpu_seconds = shares.cpu_seconds + excluded.cpu_seconds,
			confirmed = shares.confirmed + excluded.confirmed, elsewhere = shares.elsewhere + excluded.elsewhere,
			lone_first = shares.lone_first + excluded.lone_first, lone_second = shares.lone_second + excluded.lone_second`)
}

// SetShares replaces the hosts' shares, and the run's counts of tasks done and confirmed.
func (l *Ledger) SetShares(ctx context.Context, shares []model.Share) error {
	if _, err := l.exec(ctx, "DELETE FROM shares WHERE run_id = $1", l.Run.ID); err != nil {
		return err
	}
	l.Run.Progress.TasksDone, l.Run.TasksConfirmed = 0, 0
	for _, share := range shares {
		l.Run.Progress.TasksDone += share.Tasks
	}
	return l.AddShares(ctx, shares)
}

func (s session) sharesWhere(ctx context.Context, condition string, args ...any) ([]model.Share, error) {
	fields := func(s *model.Share) []any {
		return []any{&s.RunID, &s.Host, &s.Tasks, &s.CPUSeconds, &s.Confirmed, &s.Elsewhere, &s.Lone[0], &s.Lone[1]}
	}
	return collect(ctx, s, fields, "SELECT run_id, host, tasks, cpu_seconds, confirmed, elsewhere, lone_first, lone_second FROM shares WHERE tasks > 0 AND "+
		condition+" ORDER BY run_id, tasks DESC, host", args...)
}

// Shares lists the hosts that have accepted answers in a run, largest first.
func (s *DB) Shares(ctx context.Context, runID int64) ([]model.Share, error) {
	return s.sharesWhere(ctx, "run_id = $1", runID)
}

// Shares is like DB.Shares.
func (l *Ledger) Shares(ctx context.Context) ([]model.Share, error) {
	return l.sharesWhere(ctx, "run_id = $1", l.Run.ID)
}

// SharesOf lists a host's shares of every run.
func (s *DB) SharesOf(ctx context.Context, host string) ([]model.Share, error) {
	return s.sharesWhere(ctx, "host = $1", host)
}

// DoubtfulShares lists the shares, of every run, that may lack confirmation: those of suspects, distrusted hosts and tokens.
func (s *DB) DoubtfulShares(ctx context.Context) ([]model.Share, error) {
	return s.sharesWhere(ctx, "(lone_first > 0 OR host IN (SELECT host FROM losses UNION SELECT host FROM distrusted))")
}

// AddSample adds to the run's history. It drops any later sample, which is from before the clock was set back.
func (l *Ledger) AddSample(ctx context.Context, sample model.Sample) error {
	if _, err := l.exec(ctx, "DELETE FROM samples WHERE run_id = $1 AND taken_at > $2", l.Run.ID, l.Now.UnixMilli()); err != nil {
		return err
	}
	_, err := l.exec(ctx, `
		INSERT INTO samples (run_id, taken_at, tasks_done, projection) VALUES ($1, $2, $3, $4)
		ON CONFLICT (run_id, taken_at) DO UPDATE SET tasks_done = excluded.tasks_done, projection = excluded.projection`,
		l.Run.ID, sample.At.UnixMilli(), sample.TasksDone, asJSON(&sample.Projection))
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

// History returns a few hundred samples at most, spread over the run's life, oldest first.
func (s *DB) History(ctx context.Context, runID int64) ([]model.Sample, error) {
	fields := func(s *model.Sample) []any { return []any{millis{&s.At}, &s.TasksDone, asJSON(&s.Projection)} }
	return collect(ctx, s.session, fields,
		"SELECT taken_at, tasks_done, projection FROM samples WHERE run_id = $1 ORDER BY taken_at", runID)
}

// TaskMap divides a run's tasks into at most 512 buckets. Its cost does not grow with the run.
func (s *DB) TaskMap(ctx context.Context, run model.Run) ([]model.Bucket, error) {
	type sum struct{ bucket, tasks int64 }
	done, err := collect(ctx, s.session, func(s *sum) []any { return []any{&s.bucket, &s.tasks} },
		"SELECT bucket, tasks FROM buckets WHERE run_id = $1", run.ID)
	if err != nil {
		return nil, err
	}
	running, err := collect(ctx, s.session, oneColumn[int64], `
		SELECT task FROM jobs WHERE run_id = $1 AND state = 'running' AND reason IN ('first', 'dispute')
		AND process IN (SELECT id FROM processes WHERE {live})`, run.ID)
	if err != nil {
		return nil, err
	}
	var buckets []model.Bucket
	for start, width := int64(0), bucketWidth(run); start < run.Tasks(); start += width {
		buckets = append(buckets, model.Bucket{FirstTask: run.Shard.Task(start), Tasks: min(width, run.Tasks()-start)})
	}
	for _, sum := range done {
		buckets[sum.bucket].Done = sum.tasks
	}
	for _, task := range running {
		// A task may have finished between the two queries.
		if b := &buckets[bucketOf(run, task)]; b.Done+b.Running < b.Tasks {
			b.Running++
		}
	}
	return buckets, nil
}
