//go:build unix

package clustertest

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/hibiken/asynq"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/store"
)

// fault is one way to hurt a cluster. A round has at most one for each target, and heals them at its end.
type fault struct {
	name, target string
	inject       func() (heal func(), err error)
}

const (
	everything = "everything"
	// pastTheLimit is the least time that a fault lasts that the cluster must get over by itself.
	pastTheLimit = 70 * time.Second
)

func (s *soak) faults() []fault {
	all := []fault{
		{"worker terminated", "worker", s.signalOne("worker", syscall.SIGTERM)},
		{"worker drained", "worker", s.drainOne},
		{"worker on the wrong Redis database", "astray", s.startAstray},
		{"solver hung", "hung", s.hangSolver},
		{"workers crowd Postgres", "crowd", s.crowd},
		{"PgBouncer killed", "pooler", s.signalOne("pooler", syscall.SIGKILL)},
		{"Redis emptied", "redis", briefly(func(ctx context.Context) error { return s.keys.FlushAll(ctx).Err() })},
		{"messages repeated and malformed", "messages", briefly(s.sendNonsense)},
		{"a host miscounts", "liar", briefly(s.lie)},
		{"subtotal damaged", "damage", briefly(s.damage)},
		{"clock set back", "clock", briefly(func(context.Context) error { return s.stepClock(-1) })},
		{"clock set forward", "clock", briefly(func(context.Context) error { return s.stepClock(+1) })},
		{"Postgres read-only", "postgres", s.failOver},
		{"backend frozen", "postgres", s.freezeBackend},
		{"everything killed", everything, s.killEverything},
		{"backup restored", everything, s.restoreBackup},
	}
	for _, role := range []string{"worker", "scheduler", "gateway"} {
		all = append(all, fault{role + " killed", role, s.signalOne(role, syscall.SIGKILL)}, fault{role + " frozen", role, s.signalOne(role, syscall.SIGSTOP)})
	}
	for i, server := range []*testserver.Server{s.postgres, s.redis} {
		name, target := []string{"Postgres", "Redis"}[i], []string{"postgres", "redis"}[i]
		all = append(all, fault{name + " killed", target, until(server.Kill, server.Restart)}, fault{name + " frozen", target, until(server.Freeze, server.Thaw)})
	}
	for _, name := range []string{"Postgres", "Redis", "the gateway"} {
		all = append(all, fault{"link to " + name + " dead", name + " link", until(s.links[name].cut, s.links[name].mend)})
	}
	return all
}

func until(begin, end func()) func() (func(), error) {
	return func() (func(), error) {
		begin()
		return end, nil
	}
}

func briefly(act func(context.Context) error) func() (func(), error) {
	return func() (func(), error) {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		return nil, act(ctx)
	}
}

func (s *soak) choose(role string) *service {
	able := slices.DeleteFunc(slices.Clone(s.services), func(v *service) bool { return v.role != role })
	return able[s.random.IntN(len(able))]
}

func (s *soak) signalOne(role string, signal syscall.Signal) func() (func(), error) {
	return func() (func(), error) {
		v := s.choose(role)
		if !v.alive() {
			return nil, errors.New("it is not running")
		}
		v.mayLeave = v.mayLeave || signal != syscall.SIGSTOP
		return func() {
			if v.alive() {
				_ = syscall.Kill(v.pid, syscall.SIGCONT)
			}
		}, syscall.Kill(v.pid, signal)
	}
}

func (s *soak) drainOne() (func(), error) {
	v := s.choose("worker")
	v.mayLeave = true
	return briefly(func(ctx context.Context) error {
		_, err := s.store.Drain(ctx, v.name)
		return err
	})()
}

func (s *soak) startAstray() (func(), error) {
	p := s.start("astray", "worker", "--host", "astray", "--threads", "1", "--heartbeat", shortHeartbeat, "--redis", s.otherRedisDatabase())
	s.linger(pastTheLimit, func() {
		if p.alive() {
			_ = syscall.Kill(p.pid, syscall.SIGKILL)
		}
	})
	return nil, nil
}

func (s *soak) hangSolver() (func(), error) {
	stop, err := s.hungWorker("hung")
	if err == nil {
		s.linger(pastTheLimit, stop)
	}
	return nil, err
}

// crowd takes every connection that workers may.
func (s *soak) crowd() (func(), error) {
	var taken []*store.DB
	release := func() {
		for _, db := range taken {
			_ = db.Close()
		}
	}
	for {
		db, err := store.Open(s.t.Context(), s.database, store.Options{Connections: 2, Yielding: true})
		if err != nil && len(taken) == 0 {
			return nil, err
		}
		if db == nil { // the server is full
			return release, nil
		}
		taken = append(taken, db)
	}
}

func (s *soak) sendNonsense(ctx context.Context) error {
	message := queue.Message{Run: s.current.UID, Fingerprint: s.current.Fingerprint, PlanVersion: s.plan.Spec().Version, Attempt: s.random.Int64()}
	beyond := message
	message.Task, beyond.Task = s.random.Int64N(s.plan.Tasks()), s.plan.Tasks()
	_, err := asynq.NewClientFromRedisClient(s.keys).EnqueueContext(ctx, asynq.NewTask("nqueens:count", []byte("{")), asynq.Queue("nqueens-v1"))
	return errors.Join(err, s.queue.Send(ctx, message, beyond))
}

// lie gives a wrong subtotal with a right checksum, for a task that may not have been counted yet.
func (s *soak) lie(ctx context.Context) error {
	task, subtotal := s.random.Int64N(s.plan.Tasks()), big.NewInt(1e7+s.random.Int64N(1e6))
	return s.store.Record(ctx, s.current, model.Answer{
		Task: task, Origin: model.FromVerify, Round: -2, Subtotal: subtotal, Checksum: model.Checksum(s.current.Fingerprint, task, subtotal),
		Host: fmt.Sprint("liar", s.random.Int()), Kernel: "go",
	})
}

func (s *soak) damage(context.Context) error {
	return s.try("UPDATE answers SET subtotal = subtotal || '1' WHERE task = (SELECT max(task) FROM answers WHERE verdict = 'accepted') AND verdict = 'accepted'")
}

func (s *soak) failOver() (func(), error) {
	heal := func() {
		testserver.Eventually(s.t, "the database is writable", func() bool { return s.makeWritable() == nil })
	}
	err := s.makeReadOnly()
	if err != nil {
		heal()
	}
	return heal, err
}

// freezeBackend leaves one of a scheduler's frozen, unless it was caught in a transaction: no client can take a lock from it.
func (s *soak) freezeBackend() (heal func(), err error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Second)
	defer cancel()
	const ofSchedulers = "SELECT pid FROM pg_stat_activity WHERE application_name = 'scheduler' AND "
	var pid int
	if err := s.sql.QueryRowContext(ctx, ofSchedulers+"true ORDER BY state_change DESC LIMIT 1").Scan(&pid); err != nil {
		return nil, err
	}
	if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
		return nil, err
	}
	thaw := func() {
		// After a restart of Postgres, the number may be another process's.
		if s.sql.QueryRowContext(context.Background(), ofSchedulers+"pid = $1", pid).Scan(&pid) == nil {
			_ = syscall.Kill(pid, syscall.SIGCONT)
		}
	}
	if s.sql.QueryRowContext(ctx, ofSchedulers+"pid = $1 AND state = 'idle' AND wait_event = 'ClientRead'", pid).Scan(&pid) != nil {
		return func() { _ = syscall.Kill(pid, syscall.SIGCONT) }, nil
	}
	s.linger(pastTheLimit, thaw)
	return nil, nil
}

func (s *soak) killServices() {
	for _, v := range s.services {
		if v.mayLeave = true; v.alive() {
			_ = syscall.Kill(v.pid, syscall.SIGKILL)
		}
		v.awaitExit()
	}
}

func (s *soak) killEverything() (func(), error) {
	s.killServices()
	s.postgres.Kill()
	s.redis.Kill()
	return func() {
		s.postgres.Restart()
		s.redis.Restart()
	}, nil
}

// restoreBackup loses the work of its round.
func (s *soak) restoreBackup() (func(), error) {
	file := filepath.Join(s.t.TempDir(), "backup")
	tool := func(name string, args ...string) {
		if said, err := exec.Command(testserver.PostgresTool(s.t, name), append(args, "--dbname", s.database)...).CombinedOutput(); err != nil {
			s.t.Fatalf("%s: %v\n%s", name, err, said)
		}
	}
	tool("pg_dump", "--format", "custom", "--exclude-schema", "clock", "--file", file)
	return func() {
		s.killServices()
		s.endLingering(time.Now().Add(pastTheLimit))
		s.postgres.Restart()
		tool("pg_restore", "--clean", "--no-owner", "--single-transaction", file)
	}, nil
}
