package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// maxFailures is how often a solver may fail on one task before its run fails.
	maxFailures = 5
	// A job that failed, or that a host passed over, waits longer each time.
	failurePause        = 200 * time.Millisecond
	passOverPause       = 50 * time.Millisecond
	longestPassOverWait = 5 * time.Second
)

// ErrDistrusted means that a host is to be given no work.
var ErrDistrusted = errors.New("this host is distrusted")

// unanswered is a condition on jobs.
const unanswered = `NOT EXISTS (SELECT 1 FROM inbox
	WHERE inbox.run_id = jobs.run_id AND inbox.task = jobs.task AND inbox.round = jobs.round)`

// Claim gives a job from the queue to a worker. It returns false if the job is
// answered, taken, not wanted now, or better left to another host. It is safe
// to repeat after an error.
func (s *Store) Claim(ctx context.Context, run Run, task, round int64, worker Process) (Job, bool, error) {
	// If a crash undoes a claim, the job is only sent again.
	jobs, err := collect(ctx, s.session, jobFields, `
		UPDATE jobs SET state = 'running', process = $5, lost = false
		WHERE run_id = (SELECT id FROM runs WHERE uid = $1 AND fingerprint = $2 AND state = 'running' AND mode = 'queued')
		AND task = $3 AND round = $4 AND (state <> 'running' OR process = $5) AND `+unanswered+`
		AND NOT EXISTS (SELECT 1 FROM distrusted WHERE host = $6) AND {unsynced}
		RETURNING `+jobColumns, run.UID, run.Fingerprint, task, round, worker.ID, worker.Host)
	if err != nil {
		return Job{}, false, err
	}
	if len(jobs) == 0 {
		hosts, err := s.distrusted(ctx)
		if slices.Contains(hosts, worker.Host) {
			err = ErrDistrusted
		}
		return Job{}, false, err
	}
	job := jobs[0]
	avoids := func(host string) bool {
		return slices.Contains(job.Avoid, host) || job.Failures > 0 && host == job.FailedOn
	}
	if !avoids(worker.Host) {
		return job, true, nil
	}
	live, err := s.liveHosts(ctx, run.Spec.Version)
	if err != nil {
		return Job{}, false, err
	}
	if len(slices.DeleteFunc(live, avoids)) == 0 {
		return job, true, nil
	}
	pause := min(time.Duration(job.Attempt)*passOverPause, longestPassOverWait)
	_, err = s.exec(ctx, `UPDATE jobs SET state = 'waiting', process = '', not_before = {now} + $4
		WHERE run_id = $1 AND task = $2 AND process = $3 AND {unsynced}`, job.RunID, task, worker.ID, pause.Milliseconds())
	return Job{}, false, err
}

// Fail notes a solver's error. The job is tried again, on another host if there
// is one; after five errors its run fails.
func (s *Store) Fail(ctx context.Context, job Job, worker Process, cause error) error {
	message := strings.ToValidUTF8(strings.ReplaceAll(cause.Error(), "\x00", ""), "?")
	_, err := s.Update(ctx, job.RunID, func(l *Ledger) error {
		failures, err := collect(ctx, l.session, oneColumn[int64], `
			UPDATE jobs SET state = 'waiting', process = '', failures = failures + 1, failure = $4, failed_on = $5,
				not_before = {now} + (failures + 1) * $6
			WHERE run_id = $1 AND task = $2 AND process = $3 RETURNING failures`,
			job.RunID, job.Task, worker.ID, message, worker.Host, failurePause.Milliseconds())
		if len(failures) == 1 && failures[0] >= maxFailures && l.Run.State == Running {
			l.Run.State = Failed
			l.Run.Failure = fmt.Sprintf("task %d failed %d times, last on %s: %s", job.Task, failures[0], worker.Host, message)
		}
		return err
	})
	return err
}

const makeLost = "UPDATE jobs SET state = 'waiting', process = '', lost = true WHERE "

// HandBack frees a job that a process has given up, unless it is answered.
func (s *Store) HandBack(ctx context.Context, job Job, process string) error {
	_, err := s.exec(ctx, makeLost+"run_id = $1 AND task = $2 AND round = $3 AND process = $4 AND "+unanswered,
		job.RunID, job.Task, job.Round, process)
	return err
}

// ClaimedBy lists the jobs that a process has claimed and not answered.
func (s *Store) ClaimedBy(ctx context.Context, process string) ([]Job, error) {
	return collect(ctx, s.session, jobFields, "SELECT "+jobColumns+" FROM jobs WHERE process = $1 AND "+unanswered, process)
}

// FreeOrphans frees the jobs of processes whose heartbeat has stopped, and returns their number.
func (s *Store) FreeOrphans(ctx context.Context) (int64, error) {
	return s.exec(ctx, makeLost+
		"state = 'running' AND process NOT IN (SELECT id FROM processes WHERE expires_at > {now}) AND "+unanswered)
}

// FreeUnqueued frees jobs that the queue has lost, unless they have moved on
// since they were listed. It returns their number.
func (s *Store) FreeUnqueued(ctx context.Context, jobs []Job) (int64, error) {
	var rows table
	for _, job := range jobs {
		rows.add(job.RunID, job.Task, job.Attempt)
	}
	if len(rows) == 0 {
		return 0, nil
	}
	return s.exec(ctx, makeLost+`state = 'queued' AND (run_id, task, attempt) IN (
		SELECT CAST(value->>0 AS bigint), CAST(value->>1 AS bigint), CAST(value->>2 AS bigint) FROM {rows})`, asJSON(&rows))
}

// Recall makes every job on the queue wait again, so that it can be filled afresh.
func (s *Store) Recall(ctx context.Context) error {
	_, err := s.exec(ctx, "UPDATE jobs SET state = 'waiting' WHERE state = 'queued'")
	return err
}
