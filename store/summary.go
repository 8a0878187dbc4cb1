package store

import (
	"context"
	"time"
)

// mapBuckets is the most buckets in a task map. Stored sums depend on it.
const mapBuckets = 512

func (r Run) bucketWidth() int64 { return max((r.Tasks()+mapBuckets-1)/mapBuckets, 1) }

func (r Run) bucketOf(task int64) int64 { return r.Shard.Below(task) / r.bucketWidth() }

// sumChanges gathers what a batch of rulings does to the running sums.
type sumChanges struct {
	shares  map[string]Share
	buckets map[int64]int64
}

func (c *sumChanges) add(run *Run, answer Answer, sign int64) {
	if c.shares == nil {
		c.shares, c.buckets = map[string]Share{}, map[int64]int64{}
	}
	share := c.shares[answer.Host]
	share.Tasks += sign
	share.CPUSeconds += float64(sign) * answer.CPU.Seconds()
	c.shares[answer.Host] = share
	c.buckets[run.bucketOf(answer.Task)] += sign
	run.Progress.TasksDone += sign
}

func (c *sumChanges) save(ctx context.Context, l *Ledger) error {
	var shares, buckets table
	for host, share := range c.shares {
		shares.add(host, share.Tasks, share.CPUSeconds)
	}
	for bucket, tasks := range c.buckets {
		buckets.add(bucket, tasks)
	}
	err := l.insert(ctx, shares, `
		INSERT INTO shares (run_id, host, tasks, cpu_seconds)
		SELECT $2, value->>0, CAST(value->>1 AS bigint), CAST(value->>2 AS double precision) FROM {rows} WHERE true
		ON CONFLICT (run_id, host) DO UPDATE
		SET tasks = shares.tasks + excluded.tasks, cpu_seconds = shares.cpu_seconds + excluded.cpu_seconds`)
	if err != nil {
		return err
	}
	return l.insert(ctx, buckets, `
		INSERT INTO buckets (run_id, bucket, tasks)
		SELECT $2, CAST(value->>0 AS bigint), CAST(value->>1 AS bigint) FROM {rows} WHERE true
		ON CONFLICT (run_id, bucket) DO UPDATE SET tasks = buckets.tasks + excluded.tasks`)
}

// Share is one host's part of a run's accepted answers.
type Share struct {
	Host       string
	Tasks      int64
	CPUSeconds float64
}

// Shares lists the hosts that have accepted answers in a run, largest first.
func (s *Store) Shares(ctx context.Context, runID int64) ([]Share, error) {
	fields := func(s *Share) []any { return []any{&s.Host, &s.Tasks, &s.CPUSeconds} }
	return collect(ctx, s.session, fields,
		"SELECT host, tasks, cpu_seconds FROM shares WHERE run_id = $1 AND tasks > 0 ORDER BY tasks DESC, host", runID)
}

// Sample is a run's progress at one moment.
type Sample struct {
	At         time.Time
	TasksDone  int64
	Projection *Projection
}

// History returns a few hundred samples at most, spread over the run's life, oldest first.
func (s *Store) History(ctx context.Context, runID int64) ([]Sample, error) {
	fields := func(s *Sample) []any { return []any{millis{&s.At}, &s.TasksDone, asJSON(&s.Projection)} }
	return collect(ctx, s.session, fields,
		"SELECT taken_at, tasks_done, projection FROM samples WHERE run_id = $1 ORDER BY taken_at", runID)
}

// Bucket sums up consecutive tasks of a run. Those neither done nor running are waiting.
type Bucket struct {
	FirstTask int64
	Tasks     int64
	Done      int64
	Running   int64
}

// TaskMap divides a run's tasks into at most 512 buckets. Its cost does not grow with the run.
func (s *Store) TaskMap(ctx context.Context, run Run) ([]Bucket, error) {
	type sum struct{ bucket, tasks int64 }
	done, err := collect(ctx, s.session, func(s *sum) []any { return []any{&s.bucket, &s.tasks} },
		"SELECT bucket, tasks FROM buckets WHERE run_id = $1", run.ID)
	if err != nil {
		return nil, err
	}
	running, err := collect(ctx, s.session, oneColumn[int64], `
		SELECT task FROM jobs WHERE run_id = $1 AND state = 'running' AND reason <> 'recount'
		AND process IN (SELECT id FROM processes WHERE expires_at > {now})`, run.ID)
	if err != nil {
		return nil, err
	}
	var buckets []Bucket
	for start, width := int64(0), run.bucketWidth(); start < run.Tasks(); start += width {
		buckets = append(buckets, Bucket{FirstTask: run.Shard.Task(start), Tasks: min(width, run.Tasks()-start)})
	}
	for _, sum := range done {
		buckets[sum.bucket].Done = sum.tasks
	}
	for _, task := range running {
		// A task may have finished between the two queries.
		if b := &buckets[run.bucketOf(task)]; b.Done+b.Running < b.Tasks {
			b.Running++
		}
	}
	return buckets, nil
}
