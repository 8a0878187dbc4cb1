package rules

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

type habit int

const (
	honest habit = iota
	liesAtRandom
	liesAlways // by the same amount for a task, on every kernel
	liesLate
	saysZero // which adds the same error to both passes of a double check
)

type host struct {
	name  string
	habit habit
	salt  uint64
}

func (h host) borrowed() bool { return h.salt%3 == 0 }

type question struct {
	plan  *search.Plan
	truth []*big.Int
	total *big.Int
}

func newQuestion(doubleCheck bool) question {
	q := question{plan: must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 9}, Method: search.Prefix, TasksWanted: 24, DoubleCheck: doubleCheck}))}
	solver, sums := must.Get(search.NewSolver(search.Go)), []*big.Int{new(big.Int), new(big.Int)}[:len(q.plan.Parts())]
	for task := range q.plan.Tasks() {
		q.truth = append(q.truth, must.Get(solver.Solve(context.Background(), q.plan, task)))
		sum := sums[q.plan.PartOf(task)]
		sum.Add(sum, q.truth[task])
	}
	q.total = must.Get(q.plan.Total(sums))
	return q
}

// story is one world's life: a spell of chaos, and then calm with honest hosts alone.
type story struct {
	world
	t         *testing.T
	seed      uint64
	dice      *rand.Rand
	hosts     []host
	questions []question // by run
	late      bool
	inFlight  []delivery
	events    int
}

type delivery struct {
	run    int
	answer model.Answer
}

func newStory(t *testing.T, seed uint64, questions [2]question) *story {
	s := &story{t: t, seed: seed, dice: rand.New(rand.NewPCG(seed, 10))}
	s.losses, s.random = map[lossKey]model.Grade{}, s.dice.Float64
	for i := range 1 + s.dice.IntN(5) {
		s.hosts = append(s.hosts, host{fmt.Sprint("h", i), habit(max(0, s.dice.IntN(6)-2)), s.dice.Uint64()})
		s.processes = append(s.processes, model.Process{Role: model.RoleWorker, Host: s.hosts[i].name, Live: true, Threads: 1, PlanVersion: 1})
		if s.hosts[i].borrowed() {
			s.processes[i].Token = s.hosts[i].name
		}
	}
	for i := range 2 {
		q := questions[s.dice.IntN(2)]
		r := &worldRun{plan: q.plan, shares: ShareChanges{}, Run: model.Run{
			RunKey: model.RunKey{ID: int64(i), UID: fmt.Sprint("run", i)}, Spec: q.plan.Spec(), Fingerprint: q.plan.Fingerprint(), PlanTasks: q.plan.Tasks(),
			State: model.Running, Settings: model.Settings{Mode: model.Queued, Redundancy: []float64{0, 0.2, 1}[s.dice.IntN(3)]},
		}}
		for number := range r.Tasks() {
			r.tasks = append(r.tasks, Task{Number: number})
		}
		s.runs, s.questions = append(s.runs, r), append(s.questions, q)
	}
	return s
}

func (s *story) count(h host, run int, job model.Job, origin model.Origin) model.Answer {
	r, subtotal := s.runs[run], new(big.Int).Set(s.questions[run].truth[job.Task])
	switch {
	case h.habit == saysZero:
		subtotal.SetInt64(0)
	case h.habit == liesAlways:
		subtotal.Add(subtotal, big.NewInt(1+rand.New(rand.NewPCG(h.salt, uint64(job.Task))).Int64N(1<<50)))
	case h.habit == liesAtRandom && s.dice.IntN(10) < 3, h.habit == liesLate && s.late:
		subtotal.Add(subtotal, big.NewInt(1+s.dice.Int64N(1<<50)))
	}
	answer := model.Answer{
		Task: job.Task, Round: job.Round, Origin: origin, Host: h.name, Subtotal: subtotal, Checksum: model.Checksum(r.Fingerprint, job.Task, subtotal),
		Kernel: Kernel([]search.Kernel{search.AVX2, search.Go}, h.name, job.Tried, false),
	}
	if h.borrowed() {
		answer.Kernel = model.GatewayKernel
	}
	if s.dice.IntN(300) == 0 { // on its way to the disk
		answer.Subtotal = new(big.Int).Add(subtotal, big.NewInt(10))
	}
	return answer
}

// work has a host take a job, as the claim and the rules allow.
func (s *story) work(index, run int) {
	r, h := s.runs[run], s.hosts[index]
	r.Run = s.situation(r).KeepToAPass(s.processes[index], s.processes)
	s.send(r)
	first := s.dice.IntN(len(r.tasks))
	for i := range r.tasks {
		job := r.tasks[(first+i)%len(r.tasks)].Job
		if job == nil || r.State != model.Running || !r.CountedBy(s.processes[index]) {
			continue
		}
		if s.situation(r).Takers(*job)(s.processes[index]) {
			s.inFlight = append(s.inFlight, delivery{run, s.count(h, run, *job, model.FromJob)})
			return
		}
	}
}

// deliver lands any answer that is on its way, however old. It may also lose it, or land it again later.
func (s *story) deliver(faults bool) {
	if len(s.inFlight) == 0 {
		return
	}
	i, fate := s.dice.IntN(len(s.inFlight)), s.dice.IntN(10)
	d := s.inFlight[i]
	if !faults || fate > 0 {
		s.inFlight = slices.Delete(s.inFlight, i, i+1)
	}
	if !faults || fate != 1 {
		s.arrive(s.runs[d.run], d.answer)
	}
}

func (s *story) chaos() {
	index, run := s.dice.IntN(len(s.hosts)), s.dice.IntN(len(s.runs))
	h, r := s.hosts[index], s.runs[run]
	stray := model.Job{Task: s.dice.Int64N(r.Tasks()), Round: model.ImportRound}
	switch roll := s.dice.IntN(1000); {
	case roll < 420:
		s.work(index, run)
	case roll < 900:
		s.deliver(true)
	case roll < 930:
		s.arrive(r, s.count(h, run, stray, model.FromImport))
	case roll < 945:
		stray.Round = -2 - int64(s.events)
		s.arrive(r, s.count(h, run, stray, model.FromVerify))
	case roll < 965:
		s.processes[index].Live = s.dice.IntN(4) > 0
	case roll < 970:
		r.Run, _ = Stop(r.Run, []model.State{model.Paused, model.Cancelled}[roll%2])
	case roll < 994:
		r.Run = Resume(r.Run, model.Queued, time.Time{})
	case roll < 996:
		s.bars, s.processes[index].Distrusted = append(s.bars, model.Bar{Host: h.name}), true
		s.revise(Event{Withdraw: &h.name})
	default:
		s.bars, s.processes[index].Distrusted = slices.DeleteFunc(s.bars, func(b model.Bar) bool { return b.Host == h.name }), false
		if roll%2 == 0 {
			s.revise(Event{Restore: &h.name})
		}
	}
}

// check runs after every event. Only one run is settled, so the gate must hold for the other by itself.
func (s *story) check() {
	s.events++
	s.settle(s.runs[s.dice.IntN(len(s.runs))])
	for i, r := range s.runs {
		if !s.hasTotal(r) {
			continue
		}
		if q := s.questions[i]; q.plan.Spec().DoubleCheck && r.Total.Cmp(q.total) != 0 {
			s.t.Fatalf("seed %d: a wrong total got past a double check", s.seed)
		}
		sum := new(big.Int)
		for _, task := range r.tasks {
			winner := accepted(task.Answers)
			if s.checkSubtotal(r, winner, task.Answers); r.plan.PartOf(task.Number) == 0 {
				sum.Add(sum, winner.Subtotal)
			}
		}
		if sum.Cmp(r.Total) != 0 {
			s.t.Fatalf("seed %d: the total is not the sum of the accepted answers", s.seed)
		}
	}
}

func (s *story) checkSubtotal(r *worldRun, winner *model.Answer, answers []model.Answer) {
	if winner == nil || !winner.Intact(r.Fingerprint) || slices.Contains(s.bars, model.Bar{Host: winner.Host}) {
		s.t.Fatalf("seed %d: a total rests on %+v", s.seed, winner)
	}
	confirmed := slices.ContainsFunc(answers, func(a model.Answer) bool {
		return a.Verdict == model.Agrees && a.Subtotal.Cmp(winner.Subtotal) == 0 && (a.Host != winner.Host || a.Kernel != winner.Kernel)
	})
	if confirmed {
		return
	}
	// Read from the answers themselves, not from the record of losses that the rules keep.
	for _, run := range s.runs {
		for _, task := range run.tasks {
			if slices.ContainsFunc(task.Answers, func(a model.Answer) bool { return a.Verdict == model.Outvoted && a.Host == winner.Host }) {
				s.t.Fatalf("seed %d: %s has lost a dispute, and its answer to task %d is in a total unconfirmed", s.seed, winner.Host, winner.Task)
			}
		}
	}
}

// calm leaves two honest hosts, and resumes only what a person had stopped.
func (s *story) calm() {
	s.hosts = []host{{name: "calm1", salt: 1}, {name: "calm2", salt: 1}}
	s.processes = []model.Process{{Role: model.RoleWorker, Host: "calm1", Live: true, PlanVersion: 1}, {Role: model.RoleWorker, Host: "calm2", Live: true, PlanVersion: 1}}
	for _, r := range s.runs {
		if r.State != model.Failed {
			r.Run = Resume(r.Run, model.Queued, time.Time{})
		}
	}
	for turn := 0; slices.ContainsFunc(s.runs, func(r *worldRun) bool { return !s.hasTotal(r) }); turn++ {
		if turn > 5000 {
			s.t.Fatalf("seed %d: the runs do not end: %s (%s), %s (%s)", s.seed, s.runs[0].State, s.runs[0].Failure, s.runs[1].State, s.runs[1].Failure)
		}
		s.work(s.dice.IntN(2), s.dice.IntN(2))
		s.check()
		s.deliver(false)
		s.check()
	}
}

func eventsToTry() int {
	if testing.Short() {
		return 150_000
	}
	return 1_200_000
}

func TestWhateverOneTokenDoesATotalIsRight(t *testing.T) {
	questions, totals := [2]question{newQuestion(false), newQuestion(true)}, 0
	for seed, events := uint64(0), 0; events < eventsToTry()/3; seed++ {
		s := newStory(t, seed, questions)
		for i := range s.hosts {
			s.hosts[i].habit = honest
		}
		s.hosts[0].habit, s.hosts[0].salt, s.processes[0].Token = habit(1+seed%4), 3*seed, s.hosts[0].name
		wantRight := func() {
			for i, r := range s.runs {
				if s.hasTotal(r) && r.Total.Cmp(s.questions[i].total) != 0 {
					t.Fatalf("seed %d: run %d has the total %s", seed, i, r.Total)
				} else if s.hasTotal(r) {
					totals++
				}
			}
		}
		for turn := range 1500 {
			s.late = turn > 100
			s.chaos()
			s.check()
			wantRight()
		}
		s.calm()
		wantRight()
		events += s.events
	}
	if totals < 1000 {
		t.Errorf("only %d totals were looked at", totals)
	}
}

func TestTenTokensCostLittleMoreThanAPlainDoubleCheck(t *testing.T) {
	q := newQuestion(true)
	for seed := range uint64(20) {
		s := newStory(t, seed, [2]question{q, q})
		s.hosts, s.processes, s.runs[0].Redundancy = nil, nil, 0
		for i := range 10 {
			name := fmt.Sprint("token", i)
			s.hosts = append(s.hosts, host{name: name})
			s.processes = append(s.processes, model.Process{Role: model.RoleWorker, Host: name, Token: name, Live: true, Threads: 1, PlanVersion: 1})
		}
		for turn := 0; !s.hasTotal(s.runs[0]) && turn < 5000; turn++ {
			s.work(s.dice.IntN(10), 0)
			s.deliver(false)
			s.settle(s.runs[0])
		}
		counts := 0
		for _, task := range s.runs[0].tasks {
			counts += len(task.Answers)
		}
		if !s.hasTotal(s.runs[0]) || float64(counts) > 1.1*float64(q.plan.Tasks()) {
			t.Errorf("seed %d: %s after %d counts of %d tasks", seed, s.runs[0].State, counts, q.plan.Tasks())
		}
	}
}

func TestAMillionEventsNeverGiveATotalThatTheRulesForbid(t *testing.T) {
	questions := [2]question{newQuestion(false), newQuestion(true)}
	events, totals, disputes, wrong := 0, 0, 0, 0
	for seed := uint64(0); events < eventsToTry(); seed++ {
		s := newStory(t, seed, questions)
		for turn, turns := 0, s.dice.IntN(1200); turn < turns; turn++ {
			s.late = turn > turns/2
			s.chaos()
			s.check()
		}
		s.calm()
		events, totals, disputes = events+s.events, totals+len(s.runs), disputes+len(s.losses)
		for i, r := range s.runs {
			if r.Total.Cmp(s.questions[i].total) != 0 {
				wrong++
				if !slices.ContainsFunc(s.world.runs[i].tasks, func(task Task) bool { _, e := Outcome(task.Answers); return e < OtherHost }) {
					t.Fatalf("seed %d: a total is wrong though two hosts agree on every task", seed)
				}
			}
		}
	}
	t.Logf("%d events, %d totals, %d parties to disputes; %d totals with no double check were wrong", events, totals, disputes, wrong)
	if disputes < totals || wrong == 0 && !testing.Short() {
		t.Error("the liars are too meek to test anything")
	}
}
