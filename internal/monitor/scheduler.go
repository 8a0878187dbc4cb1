package monitor

import (
	"context"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/store"
)

// doneRunsStay is how long a run is still reported after it is done.
const doneRunsStay = 24 * time.Hour

var (
	databaseUp    = prometheus.NewDesc("nqueens_database_up", "1 if this scrape could read the database; if not, the gauges are absent.", nil, nil)
	queueDepth    = prometheus.NewDesc("nqueens_queue_depth", "Tasks sent to the queue that no worker has taken.", nil, nil)
	liveWorkers   = prometheus.NewDesc("nqueens_workers_live", "Trusted workers with a current heartbeat.", nil, nil)
	workerThreads = prometheus.NewDesc("nqueens_worker_threads", "Threads of the live workers.", nil, nil)

	runInfo        = prometheus.NewDesc("nqueens_run_info", "Always 1; the labels describe a run.", []string{"run", "name", "problem", "state"}, nil)
	runTasks       = runGauge("tasks", "Tasks in a run's plan.")
	runDone        = runGauge("tasks_done", "Tasks of a run with an accepted subtotal.")
	runRunning     = runGauge("tasks_running", "Tasks of a run that are being solved.")
	runFailing     = runGauge("tasks_failing", "Unfinished tasks of a run on which a solver gave an error.")
	runProgress    = runGauge("progress_ratio", "The fraction of a run's tasks that is done.")
	runSecondsLeft = runGauge("remaining_seconds", "Projected time left; absent while unknown.")
	runSilence     = runGauge("silent_seconds", "How long a running run has had no new subtotal, recounts included.")
	runStalled     = runGauge("stalled", "1 if a running run has had no new subtotal for too long, whatever the cause.")
)

func runGauge(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("nqueens_run_"+name, help, []string{"run"}, nil)
}

// Scheduler collects a scheduler's metrics. Its gauges are read from the
// database at each scrape, so a standby gives the same as the leader.
type Scheduler struct {
	db     *store.DB
	resent prometheus.Counter
}

// NewScheduler returns the metrics of the cluster that uses db.
func NewScheduler(db *store.DB) *Scheduler {
	return &Scheduler{db: db, resent: prometheus.NewCounter(prometheus.CounterOpts{
		Name: "nqueens_tasks_resent_total", Help: "Tasks that this scheduler sent again after a worker or a message was lost.",
	})}
}

// OnLost is for scheduler.Config.
func (s *Scheduler) OnLost(tasks int64) { s.resent.Add(float64(tasks)) }

// Describe implements prometheus.Collector. Sending nothing allows metrics to come and go.
func (s *Scheduler) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (s *Scheduler) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), answerLimit)
	defer cancel()
	out <- s.resent
	up := 1.0
	if s.collectGauges(ctx, out) != nil {
		up = 0
	}
	gauge(out, databaseUp, up)
}

func (s *Scheduler) collectGauges(ctx context.Context, out chan<- prometheus.Metric) error {
	runs, err := report.Runs(ctx, s.db)
	if err != nil {
		return err
	}
	backlogs, err := s.db.Backlogs(ctx)
	if err != nil {
		return err
	}
	cluster, err := report.Workers(ctx, s.db)
	if err != nil {
		return err
	}

	var queued, workers, threads int64
	for _, run := range runs {
		queued += backlogs[run.ID].Queued
		if run.Mode == model.Queued && (run.FinishedAt.IsZero() || time.Since(run.FinishedAt) < doneRunsStay) {
			collectRun(out, run, backlogs[run.ID])
		}
	}
	for _, worker := range cluster.Workers {
		if worker.State == report.Live && !worker.Local {
			workers++
			threads += int64(worker.Threads)
		}
	}
	gauge(out, queueDepth, queued)
	gauge(out, liveWorkers, workers)
	gauge(out, workerThreads, threads)
	return nil
}

func collectRun(out chan<- prometheus.Metric, run report.Run, backlog model.Backlog) {
	id := strconv.FormatInt(run.ID, 10)
	gauge(out, runInfo, 1.0, id, run.Name, run.Problem, string(run.State))
	gauge(out, runTasks, run.Tasks, id)
	gauge(out, runDone, run.TasksDone, id)
	gauge(out, runRunning, backlog.Running, id)
	gauge(out, runFailing, backlog.Failing, id)
	gauge(out, runProgress, float64(run.TasksDone)/float64(max(run.Tasks, 1)), id)
	stalled := 0.0
	if run.Overdue {
		stalled = 1
	}
	gauge(out, runStalled, stalled, id)
	gauge(out, runSilence, run.SilentSeconds, id)
	if run.SecondsLeft > 0 {
		gauge(out, runSecondsLeft, run.SecondsLeft, id)
	}
}

func gauge[T int64 | float64](out chan<- prometheus.Metric, desc *prometheus.Desc, value T, labels ...string) {
	// Labels come from Postgres, which holds only valid UTF-8.
	out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
}
