package dashboard

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

// BenchmarkPages fetches each page of a plan of 10^7 tasks, with 10^3 and then 10^6 subtotals stored.
func BenchmarkPages(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { benchmarkPages(b, newSQLite(b)) })
	b.Run("postgres", func(b *testing.B) { benchmarkPages(b, testserver.Database(b)) })
}

func benchmarkPages(b *testing.B, location string) {
	const planTasks, batch, hosts = 10_000_000, 5000, 50
	db := openStore(b, location)
	run := createRun(b, db, 27, planTasks, model.Settings{Mode: model.Queued})
	if run.Tasks() < planTasks {
		b.Fatalf("the plan has only %d tasks", run.Tasks())
	}
	var stored int64
	for _, subtotals := range []int64{1000, 1_000_000} {
		for stored < subtotals {
			var answers []model.Answer
			for ; len(answers) < batch && stored < subtotals; stored++ {
				answers = append(answers, answer(stored, strconv.FormatInt(1e10+stored*stored%1e9, 10), "node"+strconv.FormatInt(stored%hosts, 10)))
			}
			addAnswers(b, db, run, answers...)
		}
		for _, page := range []struct{ name, path string }{{"runs", "/"}, {"run", "/runs/1"}, {"workers", "/workers"}} {
			b.Run("subtotals="+strconv.FormatInt(stored, 10)+"/"+page.name, func(b *testing.B) {
				s := serve(b, location)
				s.want("/api/runs/1", http.StatusOK, `"tasks_done": `+strconv.FormatInt(stored, 10)+",")
				for b.Loop() {
					s.want(page.path, http.StatusOK)
				}
			})
		}
	}
}
