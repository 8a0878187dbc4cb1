package main

import (
	"context"
	"io"
	"net/http"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func TestDashboardServesWhatTheCommandsPrint(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		address := testserver.Address(t)
		ctx, interrupt := context.WithCancel(t.Context())
		exit := make(chan int, 1)
		go func() {
			exit <- execute(ctx, []string{"dashboard", "--db", db, "--listen", address}, io.Discard, io.Discard)
		}()
		toolOutput(t, countTen("--db", db)...)
		testserver.Eventually(t, "the dashboard is healthy", func() bool {
			_, _, code := runTool(t, "healthcheck", address)
			return code == 0
		})

		for path, args := range map[string][]string{
			"/api/runs":      {"runs", "--json"},
			"/api/runs/1":    {"status", "1", "--json"},
			"/api/workers":   {"workers", "--json"},
			"/runs/1/export": {"export", "1"},
		} {
			response, err := http.Get("http://" + address + path)
			if err != nil {
				t.Fatal(err)
			}
			body, err := io.ReadAll(response.Body)
			response.Body.Close()
			if err != nil {
				t.Fatal(err)
			}
			wantOutput(t, string(body), append(args, "--db", db)...)
		}

		wantFailure(t, exitFailure, "choose another address with --listen", "dashboard", "--db", db, "--listen", address)
		interrupt()
		if code := <-exit; code != 0 {
			t.Errorf("after Ctrl-C the exit code is %d", code)
		}
	})
}

func TestDashboardRefusesBadFlags(t *testing.T) {
	wantFailure(t, exitUsage, "write it as", "dashboard", "--listen", "everywhere")
	wantFailure(t, exitFailure, "must be a postgres:// URL", "dashboard", "--listen", "0", "--db", "mysql://127.0.0.1/queens")
	wantFailure(t, exitFailure, "bad Postgres URL", "dashboard", "--listen", "0", "--db", "postgres://127.0.0.1:port/queens")
}
