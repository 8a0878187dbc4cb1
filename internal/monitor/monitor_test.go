package monitor

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, handler http.Handler, path string, status int, lines ...string) string {
	t.Helper()
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	if response.Code != status {
		t.Errorf("%s gave status %d, want %d", path, response.Code, status)
	}
	for _, line := range lines {
		if !strings.Contains("\n"+response.Body.String(), "\n"+line+"\n") {
			t.Errorf("%s lacks the line %s", path, line)
		}
	}
	return response.Body.String()
}

func TestWorkerMetricsAndHealth(t *testing.T) {
	var trouble error
	metrics := NewWorker()
	handler := Handler(metrics, func(context.Context) error { return trouble })
	metrics.OnTask(2*time.Second, nil)
	metrics.OnTask(40*time.Second, nil)
	metrics.OnTask(time.Hour, errors.New("broken"))
	expect(t, handler, "/metrics", http.StatusOK, "nqueens_tasks_done_total 2", "nqueens_tasks_failed_total 1",
		"nqueens_task_duration_seconds_sum 42", `nqueens_task_duration_seconds_bucket{le="5"} 1`)
	expect(t, handler, "/healthz", http.StatusOK, "ok")
	trouble = errors.New("Redis is away")
	expect(t, handler, "/healthz", http.StatusServiceUnavailable, "Redis is away")
}

func TestSchedulerMetricsFollowTheDatabase(t *testing.T) {
	ctx, postgres := t.Context(), testserver.Postgres(t)
	db, err := store.Open(ctx, postgres.URL, store.Options{Upgrade: true})
	must(t, err)
	defer db.Close()
	plan, err := search.NewPlan(search.Spec{Problem: search.Problem{N: 12}, Method: search.Prefix, TasksWanted: 50})
	must(t, err)
	run, err := db.CreateRun(ctx, plan, model.Settings{Mode: model.Queued, Name: `a "quoted" name`})
	must(t, err)
	worker := model.NewProcess(model.RoleWorker)
	worker.Threads = 8
	must(t, db.Heartbeat(ctx, worker, time.Hour))
	must(t, db.Heartbeat(ctx, model.NewProcess(model.RoleLocal), time.Hour))
	jobs, err := coordinator.Dispatch(ctx, db, run.RunKey, 4)
	must(t, err)
	_, _, err = db.Claim(ctx, run, jobs[0].Task, jobs[0].Round, worker)
	must(t, err)

	metrics := NewScheduler(db)
	metrics.OnLost(5)
	handler := Handler(metrics, db.Ping)
	expect(t, handler, "/metrics", http.StatusOK, "nqueens_database_up 1", "nqueens_tasks_resent_total 5",
		"nqueens_queue_depth 3", "nqueens_workers_live 1", "nqueens_worker_threads 8",
		`nqueens_run_info{name="a \"quoted\" name",problem="n=12",run="1",state="running"} 1`,
		`nqueens_run_tasks_running{run="1"} 1`, `nqueens_run_tasks_done{run="1"} 0`)

	postgres.Kill()
	page := expect(t, handler, "/metrics", http.StatusOK, "nqueens_database_up 0", "nqueens_tasks_resent_total 5")
	if strings.Contains(page, "nqueens_workers_live") {
		t.Error("workers were counted without a database")
	}
	expect(t, handler, "/healthz", http.StatusServiceUnavailable)
}
