package export

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// exchange is two databases that count one plan, among hosts of every kind, and pass exports to and fro.
type exchange struct {
	*testing.T
	dice    *rand.Rand
	plan    *search.Plan
	blank   []byte // the file of an empty database
	sites   [2]site
	exports []string
	rounds  int64
	seen    map[bool]int // verdicts, by whether they had a total
}

type site struct {
	db  *store.DB
	run model.Run
}

// Those in capitals are tokens.
var exchangeHosts = []string{"sound", "sound2", "flaky", "stubborn", "HONEST", "HONEST2", "ZERO", "ZERO2"}

func (x *exchange) newSite() site {
	file := filepath.Join(x.TempDir(), "site.db")
	x.check(os.WriteFile(file, x.blank, 0o600))
	db := teststore.Open(x, file)
	return site{db, must(db.CreateRun(x.Context(), x.plan, model.Settings{Mode: []model.Mode{model.Local, model.Queued}[x.dice.IntN(2)]}))}
}

func (x *exchange) check(err error) {
	if x.Helper(); err != nil {
		x.Fatal(err)
	}
}

func (x *exchange) count(s site, plan *search.Plan, run model.Run, host string, tasks ...int64) {
	solver := must(search.NewSolver(search.Go))
	var answers []model.Answer
	for _, task := range tasks {
		x.rounds++
		a := model.Answer{
			Task: task, Round: -1 - x.rounds, Origin: model.FromVerify, Host: host,
			Subtotal: must(solver.Solve(x.Context(), plan, task)), Kernel: []search.Kernel{search.Go, search.Plain}[x.dice.IntN(2)],
		}
		switch {
		case strings.HasPrefix(host, "ZERO"):
			a.Subtotal.SetInt64(0)
		case host == "flaky" && x.dice.IntN(4) == 0, host == "stubborn" && task == 0:
			a.Subtotal.Add(a.Subtotal, big.NewInt(8))
		}
		if host == strings.ToUpper(host) {
			a.Kernel = model.GatewayKernel
		}
		answers = append(answers, a)
	}
	x.check(s.db.Record(x.Context(), run, answers...))
	must(coordinator.Settle(x.Context(), s.db, run.RunKey))
}

func allTasks(plan *search.Plan) (tasks []int64) {
	for task := range plan.Tasks() {
		tasks = append(tasks, task)
	}
	return tasks
}

func (x *exchange) load(s site, exports ...string) {
	ledger := read(x, exports...)
	if len(ledger.Findings.Listed) > 0 {
		x.Fatal(ledger.Findings.Listed)
	}
	must(coordinator.Import{Tasks: ledger.Answers(), Hearsay: ledger.Hearsay}.Into(x.Context(), s.db, s.run))
}

func (x *exchange) event(s site, hosts []string) {
	ctx, host := x.Context(), hosts[x.dice.IntN(len(hosts))]
	switch roll := x.dice.IntN(100); {
	case roll < 25:
		x.count(s, x.plan, s.run, host, allTasks(x.plan)...)
	case roll < 45:
		x.count(s, x.plan, s.run, host, x.dice.Int64N(x.plan.Tasks()))
	case roll < 72 && len(x.exports) > 0:
		x.load(s, x.exports[x.dice.IntN(len(x.exports))])
	case roll < 80: // another run of the problem, in which hosts may disagree
		other := must(search.NewPlan(search.Spec{Problem: x.plan.Spec().Problem, Method: search.Prefix, TasksWanted: 1}))
		run := must(s.db.CreateRun(ctx, other, model.Settings{Mode: model.Local}))
		for range 1 + x.dice.IntN(3) {
			x.count(s, other, run, hosts[x.dice.IntN(len(hosts))], allTasks(other)...)
		}
	case roll < 85:
		must(coordinator.Distrust(ctx, s.db, host, nil))
	case roll < 89:
		must(coordinator.Restore(ctx, s.db, host, nil))
	case roll < 93:
		must(coordinator.Trust(ctx, s.db, host))
	case roll < 96:
		must(coordinator.Set(ctx, s.db, must(s.db.Run(ctx, s.run.RunKey)), coordinator.Changes{Redundancy: new(0.02)}))
	default:
		x.check(s.db.Heartbeat(ctx, model.Process{ID: "own", Role: model.RoleWorker, Host: "sound", PlanVersion: search.PlanVersion}, time.Hour))
	}
}

// verdict is a run's total as it would be shown, once nothing is left but counting.
func (x *exchange) verdict(s site) coordinator.Standing {
	ctx := x.Context()
	run := must(coordinator.Settle(ctx, s.db, s.run.RunKey))
	// Jobs that are no longer needed, and a cursor that has yet to find so, are no part of a verdict.
	for _, mode := range []model.Mode{model.Local, model.Queued, run.Mode} {
		must(coordinator.Resume(ctx, s.db, run.RunKey, mode))
	}
	must(s.db.Update(ctx, run.RunKey, func(l *store.Ledger) error {
		l.Run.NextTask = l.Run.PlanTasks
		return l.CloseJobs(ctx, allTasks(x.plan))
	}))
	must(coordinator.Settle(ctx, s.db, run.RunKey))
	return must(coordinator.Look(ctx, s.db, run.RunKey))
}

func (x *exchange) wantOneVerdict(s site) {
	run := x.verdict(s)
	var text strings.Builder
	must(WriteRun(x.Context(), &text, s.db, run))
	x.exports = append(x.exports, text.String())
	fresh := x.newSite()
	x.load(fresh, text.String())
	audit := read(x, text.String())
	if inRun, audited, imported := fmt.Sprint(run.Total), fmt.Sprint(audit.total()), fmt.Sprint(x.verdict(fresh).Total); audited != inRun || imported != inRun {
		x.Fatalf("the run gives %s (%s, %s), the audit %s (%v), and an import %s:\n%s", inRun, run.State, run.Failure, audited, audit.Findings.Listed, imported, &text)
	}
	x.seen[run.Total != nil]++
}

func (x *exchange) wantOrderNotToMatter() {
	var some []string
	for range 3 {
		some = append(some, x.exports[x.dice.IntN(len(x.exports))])
	}
	audited, together, apart := fmt.Sprint(read(x, some...).total()), x.newSite(), x.newSite()
	x.load(together, some...)
	for _, text := range slices.Backward(append(some, some[0])) {
		x.load(apart, text)
	}
	if a, b := fmt.Sprint(x.verdict(together).Total), fmt.Sprint(x.verdict(apart).Total); a != audited || b != audited {
		x.Fatalf("the audit gives %s, one import %s, and several %s:\n%s", audited, a, b, strings.Join(some, "\n"))
	}
}

func TestARunItsAuditAndItsImportHaveOneVerdict(t *testing.T) {
	file := filepath.Join(t.TempDir(), "blank.db")
	if err := must(store.Open(t.Context(), file, store.Options{})).Close(); err != nil {
		t.Fatal(err)
	}
	seeds, seen := uint64(100), map[bool]int{}
	if testing.Short() {
		seeds = 6
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			x := &exchange{T: t, dice: rand.New(rand.NewPCG(seed, 22)), blank: must(os.ReadFile(file)), seen: seen}
			problem := search.Problem{N: 8, Blocked: []board.Cell{{Row: 1, Col: 1}}}
			x.plan = must(search.NewPlan(search.Spec{Problem: problem, Method: search.Prefix, TasksWanted: 4, DoubleCheck: seed%2 == 1}))
			x.sites = [2]site{x.newSite(), x.newSite()}
			hosts := slices.Clone(exchangeHosts)
			x.dice.Shuffle(len(hosts), func(i, j int) { hosts[i], hosts[j] = hosts[j], hosts[i] })
			hosts = hosts[:1+x.dice.IntN(5)]
			for turn := range 20 {
				s := x.sites[x.dice.IntN(2)]
				x.event(s, hosts)
				if x.wantOneVerdict(s); turn%5 == 4 {
					x.wantOrderNotToMatter()
				}
			}
		})
	}
	if t.Logf("%d verdicts had a total, and %d had none", seen[true], seen[false]); min(seen[true], seen[false]) < int(2*seeds) {
		t.Error("one kind is too rare to be tested")
	}
}
