//go:build unix

package clustertest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/search"
)

// run is a submitted run, as it was at its start.
type run struct {
	model.Run
	cluster *cluster
	arg     string // its ID, for a command line
	// kept has every subtotal that the test has seen stored.
	kept []string
}

func (c *cluster) submit(args ...string) *run {
	c.t.Helper()
	r := &run{cluster: c, arg: c.nqueens(append([]string{"submit"}, args...)...)}
	id, err := strconv.ParseInt(r.arg, 10, 64)
	must(c.t, err)
	r.Run, err = c.store.Run(c.t.Context(), model.RunKey{ID: id})
	must(c.t, err)
	return r
}

// submitUsual submits about a second of work: cheap, but long enough to catch in the middle.
func (c *cluster) submitUsual(flags ...string) *run {
	c.t.Helper()
	return c.submit(append([]string{"15", "--method", "prefix", "--tasks", "60"}, flags...)...)
}

func (r *run) status() report.Status {
	r.cluster.t.Helper()
	status, err := report.RunStatus(r.cluster.t.Context(), r.cluster.store, r.RunKey)
	must(r.cluster.t, err)
	return status
}

func (r *run) awaitStalled(reason string) {
	r.cluster.t.Helper()
	testserver.Eventually(r.cluster.t, "status says "+reason, func() bool { return strings.Contains(r.status().Stalled, reason) })
}

const storedRows = `(SELECT task, round, host, subtotal, cpu_ns, recorded_at FROM inbox WHERE run_id = $1
	UNION ALL SELECT task, round, host, subtotal, cpu_ns, recorded_at FROM answers WHERE run_id = $1) AS stored`

// stored describes each stored subtotal down to its CPU time, so that a recount cannot pass for it.
func (r *run) stored() []string {
	return column[string](r.cluster, `SELECT DISTINCT ON (task, round, host) concat_ws(' ', task, round, host, subtotal, cpu_ns)
		FROM `+storedRows+` ORDER BY task, round, host, recorded_at`, r.ID)
}

func (r *run) storedTasks() []int64 {
	return column[int64](r.cluster, "SELECT DISTINCT task FROM "+storedRows, r.ID)
}

// storedBy counts those of some tasks for which a worker has stored a subtotal.
func (r *run) storedBy(worker *process, tasks []int64) int {
	return len(column[int64](r.cluster, "SELECT DISTINCT task FROM "+storedRows+" WHERE host = $2 AND task = ANY ($3)", r.ID, worker.name, tasks))
}

// heldBy lists the tasks that a worker has claimed and not answered.
func (r *run) heldBy(worker *process) []int64 {
	return column[int64](r.cluster, `SELECT task FROM jobs
		WHERE run_id = $1 AND state = 'running' AND process IN (SELECT id FROM processes WHERE pid = $2)
		AND task NOT IN (SELECT task FROM inbox WHERE run_id = $1)`, r.ID, worker.pid)
}

// checkMidRun fails unless some subtotals are stored and some are not. Those that are must last.
func (r *run) checkMidRun() {
	r.cluster.t.Helper()
	r.kept = append(r.kept, r.stored()...)
	if tasks := int64(len(r.storedTasks())); tasks == 0 || tasks == r.Tasks() {
		r.cluster.t.Fatalf("the fault missed the run: %d of %d tasks are stored", tasks, r.Tasks())
	}
}

func (r *run) awaitUnderWay() {
	r.cluster.t.Helper()
	testserver.Eventually(r.cluster.t, "a subtotal is stored", func() bool { return len(r.storedTasks()) > 0 })
	r.checkMidRun()
}

// freezeBusy freezes a worker in the middle of the run with a task for each thread, and returns the tasks.
func (r *run) freezeBusy(worker *process) (held []int64) {
	r.cluster.t.Helper()
	r.awaitUnderWay()
	testserver.Eventually(r.cluster.t, worker.name+" is caught at work", func() bool {
		worker.freeze()
		testserver.Eventually(r.cluster.t, "its last queries have ended", func() bool {
			return len(column[int](r.cluster, `SELECT pid FROM pg_stat_activity
				WHERE datname = current_database() AND application_name = $1 AND state = 'active' AND wait_event IS DISTINCT FROM 'ClientRead'`, worker.name)) == 0
		})
		r.checkMidRun()
		if held = r.heldBy(worker); len(held) < usualThreads {
			worker.thaw()
		}
		return len(held) >= usualThreads
	})
	return held
}

func (r *run) message(task int64) queue.Message {
	return queue.Message{Run: r.UID, Fingerprint: r.Fingerprint, PlanVersion: r.Spec.Version, Task: task, Attempt: 1000, Urgent: true}
}

func (r *run) awaitEnd() model.Run {
	t := r.cluster.t
	t.Helper()
	var now model.Run
	testserver.Eventually(t, "the run ends", func() bool {
		var err error
		now, err = r.cluster.store.Run(t.Context(), r.RunKey)
		must(t, err)
		return now.State != model.Running
	})
	return now
}

func (r *run) published() string {
	count, _ := search.Published(r.Spec.Problem)
	return count.String()
}

// finish waits for the exact total, and checks that no subtotal was lost or disputed on the way.
func (r *run) finish() {
	t := r.cluster.t
	t.Helper()
	r.awaitEnd()
	if got := r.cluster.nqueens("wait", r.arg); got != r.published() {
		t.Errorf("counted %s, want %s", got, r.published())
	}
	if status := r.status(); status.TasksDone != status.Tasks || len(status.Disputes) > 0 {
		t.Errorf("%d of %d tasks done, disputes %v", status.TasksDone, status.Tasks, status.Disputes)
	}
	stored := r.stored()
	for _, subtotal := range r.kept {
		if !slices.Contains(stored, subtotal) {
			t.Errorf("the stored subtotal %q was lost", subtotal)
		}
	}
}
