package monitor

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// Worker collects one worker's metrics.
type Worker struct {
	done, failed prometheus.Counter
	duration     prometheus.Histogram
}

// NewWorker returns metrics that start at zero.
func NewWorker() *Worker {
	return &Worker{
		done: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "nqueens_tasks_done_total", Help: "Tasks that this worker has solved, recounts included.",
		}),
		failed: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "nqueens_tasks_failed_total", Help: "Tasks on which this worker's solver gave an error.",
		}),
		duration: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "nqueens_task_duration_seconds", Help: "CPU time of each solved task.",
			Buckets: []float64{0.001, 0.01, 0.1, 1, 5, 15, 30, 60, 120, 300, 900, 3600, 14400},
		}),
	}
}

// OnTask is for worker.Config.
func (w *Worker) OnTask(cpu time.Duration, err error) {
	if err != nil {
		w.failed.Inc()
		return
	}
	w.done.Inc()
	w.duration.Observe(cpu.Seconds())
}

// Describe implements prometheus.Collector.
func (w *Worker) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(w, out) }

// Collect implements prometheus.Collector.
func (w *Worker) Collect(out chan<- prometheus.Metric) {
	out <- w.done
	out <- w.failed
	out <- w.duration
}
