//go:build unix

package clustertest

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/search"
)

var (
	soakFaults = flag.Int("faults", 12, "how many faults TestSoak injects")
	soakSeed   = flag.Uint64("seed", 1, "the seed that chooses them")
)

// soak is a cluster with one of everything that can fail, counting one run after another.
type soak struct {
	*cluster
	random   *rand.Rand
	services []*service
	links    map[string]*link
	plan     *search.Plan
	current  model.Run
	totals   int
	// lingering is what ends the faults that outlast their round.
	lingering []ending

	mu    sync.Mutex
	moved time.Time
	stall time.Duration
}

type ending struct {
	at  time.Time
	end func()
}

// service is a process that is started again when it has ended, as systemd would.
type service struct {
	*process
	role     string
	start    func() *process
	mayLeave bool
}

// TestSoak injects faults, one to three at a time. Each round ends when a subtotal has been judged again.
func TestSoak(t *testing.T) {
	long(t)
	t.Parallel()
	s := newSoak(t)
	watching, stop := context.WithCancel(t.Context())
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer stop()
	watcher.Go(func() { s.watch(watching) })
	s.awaitProgress("the start")
	s.takeStall()

	var longest time.Duration
	var worst string
	var deck []fault
	kinds := map[string]int{}
	for injected := 0; injected < *soakFaults; {
		var names, targets []string
		var heals []func()
		for range min(1+s.random.IntN(3), *soakFaults-injected) {
			if len(deck) == 0 {
				deck = s.faults()
				s.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
			}
			f := deck[0]
			if slices.Contains(targets, f.target) || len(targets) > 0 && (f.target == everything || targets[0] == everything) {
				break
			}
			deck, targets = deck[1:], append(targets, f.target)
			// One that needs a server which another has taken away does not count.
			if heal, err := f.inject(); err == nil {
				names, heals = append(names, f.name), append(heals, heal)
				kinds[f.name]++
				injected++
			}
		}
		time.Sleep(time.Duration(s.random.IntN(2500)) * time.Millisecond)
		for _, heal := range slices.Backward(heals) {
			if heal != nil {
				heal()
			}
		}
		round := strings.Join(names, " + ")
		s.awaitProgress(round)
		stall := s.takeStall()
		if t.Logf("%4d %5.1f s  %s", injected, stall.Seconds(), round); stall > longest {
			longest, worst = stall, round
		}
	}
	for last := s.totals; s.totals == last; {
		s.awaitProgress("the last fault")
	}
	if stall := s.takeStall(); stall > longest {
		longest, worst = stall, "the last fault"
	}
	t.Logf("%d faults of %d kinds, %d exact totals; the longest stall was %.1f s, after %s", *soakFaults, len(kinds), s.totals, longest.Seconds(), worst)
}

func newSoak(t *testing.T) *soak {
	c := newClusterOnOwnPostgres(t, "-c", "max_connections=80")
	c.fakeClock()
	address, pooler := testserver.Address(t), c.pooler("transaction")
	s := &soak{cluster: c, random: rand.New(rand.NewPCG(*soakSeed, 0)), moved: time.Now(), links: map[string]*link{
		"Postgres": newLink(t, c.database), "Redis": newLink(t, c.redis.URL), "the gateway": newLink(t, "http://"+address),
	}}
	t.Cleanup(func() { s.endLingering(time.Now().Add(time.Hour)) })
	add := func(role, name string, args ...string) {
		args = append([]string{role, "--heartbeat", shortHeartbeat, "--db", s.links["Postgres"].url, "--redis", s.links["Redis"].url}, args...)
		s.services = append(s.services, &service{role: role, start: func() *process { return c.start(name, args...) }})
	}
	s.services = append(s.services, &service{role: "pooler", start: pooler.start})
	add("scheduler", "scheduler")
	add("scheduler", "scheduler")
	add("gateway", "gateway", "--listen", address)
	add("worker", "direct", "--host", "direct", "--threads", "1")
	add("worker", "pooled", "--host", "pooled", "--threads", "1", "--db", pooler.url+poolerOption)
	s.services = append(s.services, &service{role: "worker", start: c.volunteer("ada", s.links["the gateway"].url).start})

	var err error
	s.plan, err = search.NewPlan(search.Spec{Problem: search.Problem{N: 15}, Method: search.Prefix, TasksWanted: 200, DoubleCheck: true})
	must(t, err)
	return s
}

// supervise starts whatever is not running. A service may end by itself only if a server is away at its start.
func (s *soak) supervise() {
	for _, v := range s.services {
		if v.process != nil && v.alive() {
			continue
		}
		if v.process != nil && !v.mayLeave && strings.Contains(v.log(), v.role+" started") {
			s.t.Fatalf("%s ended by itself with code %d", v.name, v.exitCode)
		}
		if v.process, v.mayLeave = v.start(), false; v.role == "worker" {
			_ = syscall.Setpriority(syscall.PRIO_PROCESS, v.pid, 5) // it may have ended already
		}
	}
}

// watch notes each time that the judged answers have changed.
func (s *soak) watch(ctx context.Context) {
	var last string
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		var now string
		attempt, cancel := context.WithTimeout(ctx, time.Second)
		err := s.sql.QueryRowContext(attempt, "SELECT concat(count(*), ' ', sum(cpu_ns)) FROM answers HAVING count(*) > 0").Scan(&now)
		if cancel(); err == nil && now != last {
			s.mu.Lock()
			last, s.stall, s.moved = now, max(s.stall, time.Since(s.moved)), time.Now()
			s.mu.Unlock()
		}
	}
}

func (s *soak) takeStall() (stall time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stall, s.stall = s.stall, 0
	return stall
}

// awaitProgress wants two changes, since the first may only be work from before the fault.
// No lingering fault ends meanwhile, so the cluster must get over those by itself.
func (s *soak) awaitProgress(after string) {
	defer func() { s.endLingering(time.Now()) }()
	for range 2 {
		since := time.Now()
		testserver.Eventually(s.t, "the run moves after "+after, func() bool {
			s.supervise()
			s.checkTotal()
			time.Sleep(100 * time.Millisecond)
			s.mu.Lock()
			defer s.mu.Unlock()
			return s.moved.After(since)
		})
	}
}

func (s *soak) linger(period time.Duration, end func()) {
	s.lingering = append(s.lingering, ending{time.Now().Add(period), end})
}

func (s *soak) endLingering(now time.Time) {
	s.lingering = slices.DeleteFunc(s.lingering, func(e ending) bool {
		if now.After(e.at) {
			e.end()
		}
		return now.After(e.at)
	})
}

// checkTotal goes on to a new run once the current one has its total. An error means an outage, so it is left for next time.
func (s *soak) checkTotal() {
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Second)
	defer cancel()
	if s.current.ID != 0 {
		run, err := coordinator.Look(ctx, s.store, s.current.RunKey)
		if err != nil || run.State != model.Done {
			return
		}
		if want, _ := search.Published(run.Spec.Problem); fmt.Sprint(run.Total) != want.String() {
			s.t.Fatalf("run %d counted %v, not %v", run.ID, run.Total, want)
		}
		s.totals++
		s.current = model.Run{}
	}
	if s.try("DELETE FROM runs") == nil {
		s.current, _ = s.store.CreateRun(ctx, s.plan, model.Settings{Mode: model.Queued, Redundancy: 0.05})
	}
}
