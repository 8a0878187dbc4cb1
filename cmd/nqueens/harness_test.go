package main

import (
	"bytes"
	"context"
	"encoding/json"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/source"
)

const actAsMain = "NQUEENS_TEST_ACT_AS_MAIN"

// TestMain lets the test binary stand in for the command, and keeps tests off the user's own servers.
func TestMain(m *testing.M) {
	if os.Getenv(actAsMain) != "" {
		main()
	}
	os.Unsetenv("NQUEENS_DB")
	os.Unsetenv("NQUEENS_REDIS")
	os.Exit(m.Run())
}

// cli runs commands against one database.
type cli struct {
	*testing.T
	db, redis string
}

func newLaptop(t *testing.T) cli { return cli{T: t, db: filepath.Join(t.TempDir(), "test.db")} }

func newServers(t *testing.T) cli {
	return cli{T: t, db: testserver.Database(t), redis: testserver.Redis(t).URL}
}

func (c cli) args(line string) []string {
	return append(strings.Fields(line), "--db", c.db, "--redis", c.redis)
}

func (c cli) run(line string) (stdout, stderr string, code int) {
	ctx, cancel := context.WithTimeout(c.Context(), 2*time.Minute)
	defer cancel()
	var out, errs bytes.Buffer
	code = execute(ctx, c.args(line), &out, &errs)
	return out.String(), errs.String(), code
}

// ok returns the output of a command that must succeed.
func (c cli) ok(line string) string {
	c.Helper()
	stdout, stderr, code := c.run(line)
	if code != 0 {
		c.Fatalf("%s: exit %d: %s", line, code, stderr)
	}
	return stdout
}

func (c cli) prints(line, want string) {
	c.Helper()
	if got := c.ok(line); got != want+"\n" {
		c.Fatalf("%s printed %q, want %q", line, got, want)
	}
}

// fails checks a command's exit code, and that its error is one line that names the cause.
func (c cli) fails(line string, wantCode int, cause string) {
	c.Helper()
	stdout, stderr, code := c.run(line)
	if code != wantCode || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, cause) {
		c.Errorf("%s: exit %d, printed %q and %q; want exit %d and one line with %q", line, code, stdout, stderr, wantCode, cause)
	}
}

func decodeOutput[T any](c cli, line string) (value T) {
	c.Helper()
	if err := json.Unmarshal([]byte(c.ok(line)), &value); err != nil {
		c.Fatal(err)
	}
	return value
}

func (c cli) status(run string) report.Status {
	c.Helper()
	return decodeOutput[report.Status](c, "status --json "+run)
}

func (c cli) awaitStatus(run, what string, reached func(report.Status) bool) (status report.Status) {
	c.Helper()
	testserver.Eventually(c.T, what, func() bool {
		if _, _, code := c.run("status " + run); code != 0 {
			return false
		}
		status = c.status(run)
		return reached(status)
	})
	return status
}

// background runs a function until stop is called or the test ends.
func (c cli) background(do func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var done sync.WaitGroup
	done.Go(func() { do(ctx) })
	stop = func() {
		cancel()
		done.Wait()
	}
	c.Cleanup(stop)
	return stop
}

func (c cli) serve(line string) (stop func()) {
	return c.background(func(ctx context.Context) {
		var log bytes.Buffer
		if code := execute(ctx, c.args(line+" --heartbeat 250ms"), &log, &log); code != 0 && code != exitInterrupted {
			c.Errorf("%s: exit %d: %s", line, code, &log)
		}
	})
}

// tamperer is a real solver whose subtotals pass through a function.
type tamperer struct {
	*search.Solver
	tamper func(task int64, subtotal *big.Int) (*big.Int, error)
}

func (s tamperer) Solve(ctx context.Context, plan *search.Plan, task int64) (*big.Int, error) {
	subtotal, err := s.Solver.Solve(ctx, plan, task)
	if err != nil {
		return nil, err
	}
	return s.tamper(task, subtotal)
}

func tampered(host string, tamper func(task int64, subtotal *big.Int) (*big.Int, error)) worker.Config {
	return worker.Config{Host: host, Threads: 1, Heartbeat: 250 * time.Millisecond, NewSolver: func(kernel search.Kernel) (worker.Solver, error) {
		solver, err := search.NewSolver(kernel)
		return tamperer{solver, tamper}, err
	}}
}

// inflate lies by a multiple of 8, which passes the usual test of divisibility.
func inflate(_ int64, subtotal *big.Int) (*big.Int, error) {
	return subtotal.Add(subtotal, big.NewInt(8)), nil
}

func (c cli) serveWorker(config worker.Config) (stop func()) {
	db := teststore.Open(c, c.db)
	w, err := worker.New(c.Context(), config)
	if err != nil {
		c.Fatal(err)
	}
	q, err := queue.Open(c.Context(), c.redis)
	if err != nil {
		c.Fatal(err)
	}
	return c.background(func(ctx context.Context) {
		defer q.Close()
		if err := source.Serve(ctx, db, q, w); err != nil && ctx.Err() == nil {
			c.Error(err)
		}
	})
}

func (c cli) awaitWorkers(want int) {
	testserver.Eventually(c.T, "the workers have joined", func() bool { return len(decodeOutput[[]report.Worker](c, "workers --json")) == want })
}

// child is the command in a process of its own.
type child struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (c cli) spawn(line string) *child {
	self, err := os.Executable()
	if err != nil {
		c.Fatal(err)
	}
	p := &child{Cmd: exec.CommandContext(c.Context(), self, c.args(line)...)}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), actAsMain+"=1"), &p.stdout, &p.stderr
	if err := p.Start(); err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() { _ = p.Wait() })
	return p
}
