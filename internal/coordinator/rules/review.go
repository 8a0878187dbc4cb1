package rules

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

const (
	// mostMended bounds the tasks that one review hands back to be judged again.
	mostMended = 4096
	// A recheck takes at least so many of each host's subtotals at a time, and at most this part of the run.
	leastWave, waveParts = 4, 16
)

// Review goes through all the answers of a run or of some exports, and gathers the facts for
// the verdict. A total comes from here alone, and so never from running sums.
type Review struct {
	Situation
	// Sums has the accepted subtotals of each of the plan's parts.
	Sums []*big.Int
	// Mend is the tasks whose stored verdicts no longer hold, which must be judged again first.
	Mend []int64

	accepted int64
	position int64 // in the run, of the next task expected
	hosts    map[string]*hostReview
	// open is the first task that a host could help with, and stuck says what the first other one needs.
	open  *int64
	stuck string
	// hearsay is the first task that has not been confirmed here.
	hearsay *int64
	// sum is what the accepted answers add up to, if every task has one.
	sum *big.Int
}

type hostReview struct {
	model.Share
	firstLone [2][]model.Answer // by pass
	checked   int64
	unchecked []int64 // the first few
}

// NewReview starts a review.
func (s Situation) NewReview() *Review {
	s.Shares = nil
	r := &Review{Situation: s, hosts: map[string]*hostReview{}, Sums: make([]*big.Int, len(s.Plan.Parts()))}
	for i := range r.Sums {
		r.Sums[i] = new(big.Int)
	}
	return r
}

// Add takes one task's answers. Tasks must come in order.
func (r *Review) Add(answers []model.Answer) {
	task := answers[0].Task
	if !r.Run.Has(task) {
		return
	}
	r.skipTo(r.Run.Shard.Below(task))
	r.position++
	if r.misjudged(answers) {
		if len(r.Mend) < mostMended {
			r.Mend = append(r.Mend, task)
		}
		return
	}
	r.noteNeed(answers)
	if winner, evidence := Outcome(answers); winner != nil {
		r.accepted++
		sum := r.Sums[r.Plan.PartOf(task)]
		sum.Add(sum, winner.Subtotal)
		r.credit(answers, winner, evidence)
		if r.hearsay == nil && !confirmedHere(answers) {
			r.hearsay = &task
		}
	}
}

func (r *Review) misjudged(answers []model.Answer) bool {
	if slices.ContainsFunc(answers, func(a model.Answer) bool { return a.Stands() && (!a.Intact(r.Run.Fingerprint) || r.Barred(a.Host)) }) {
		return true
	}
	if len(answers) == 1 {
		return false
	}
	judged := slices.Clone(answers)
	Judge(judged)
	return !sameVerdicts(judged, answers)
}

func (r *Review) noteNeed(answers []model.Answer) {
	switch need, task := r.Need(answers), answers[0].Task; {
	case need.Stuck && r.stuck == "":
		r.stuck = whatWouldSettle(answers, need)
	case !need.Stuck && need.Reason != "" && (r.open == nil || task < *r.open):
		r.open = &task
	}
}

// skipTo notes any tasks before a position that have no answer at all.
func (r *Review) skipTo(position int64) {
	if position > r.position && r.open == nil {
		r.open = new(r.Run.Shard.Task(r.position))
	}
	r.position = position
}

func (r *Review) credit(answers []model.Answer, winner *model.Answer, evidence Evidence) {
	host := r.hosts[winner.Host]
	if host == nil {
		host = &hostReview{Share: model.Share{RunID: r.Run.ID, Host: winner.Host}}
		r.hosts[winner.Host] = host
	}
	lone := host.Lone
	r.addTo(&host.Share, *winner, evidence, +1)
	for pass := range lone {
		if lone[pass] == 0 && host.Lone[pass] == 1 {
			host.firstLone[pass] = slices.Clone(answers)
		}
	}
	if !r.wouldGainByACount(answers) {
		host.checked++
	} else if int64(len(host.unchecked)) < r.longestWave() {
		host.unchecked = append(host.unchecked, winner.Task)
	}
}

func whatWouldSettle(answers []model.Answer, need Need) string {
	const advice = "start a worker on another host, run nqueens verify there, or import its subtotals"
	switch winner := accepted(answers); {
	case winner == nil:
		return fmt.Sprintf("the counts of task %d keep disagreeing, and a third host must decide; %s, or distrust the host at fault", answers[0].Task, advice)
	case need.Reason == model.SpotCheck:
		return fmt.Sprintf("task %d awaits a spot check; start a worker on a machine of your own", winner.Task)
	case need.Lack == SuspectsWord:
		return fmt.Sprintf("host %q lost a dispute, and no host here can confirm its other subtotals; %s", winner.Host, advice)
	case need.Lack == Questioned:
		return "another run had another total, and no host here can confirm the subtotals; " + advice
	default:
		return fmt.Sprintf("token %q needs a second host to confirm its subtotals; %s, or if its machines are yours, say so with nqueens tokens own", winner.Host, advice)
	}
}

// Verdict ends the review. From then on Shares has each host's part of the accepted answers, by name.
// Its only error is that ctx has ended.
func (r *Review) Verdict(ctx context.Context) (Verdict, error) {
	r.skipTo(r.Run.Tasks())
	r.Shares = nil
	for _, name := range slices.Sorted(maps.Keys(r.hosts)) {
		r.Shares = append(r.Shares, r.hosts[name].Share)
	}
	// Only now is it known in which pass each token is believed.
	for _, share := range r.Shares {
		if answers := r.hosts[share.Host].firstLone[1-believedPass(share)]; answers != nil {
			r.noteNeed(answers)
		}
	}
	facts := Facts{Incomplete: r.open != nil || r.stuck != "" || len(r.Mend) > 0, Shares: r.Shares}
	if r.Run.Shard == (model.Shard{}) {
		facts.Total, facts.Misfit = r.Plan.Total(r.Sums)
	}
	if r.accepted == r.Run.Tasks() {
		r.sum = facts.Total
	}
	// A total that an export told of is answered by confirming every task here.
	if r.hearsay != nil {
		facts.Rivals = r.Run.Rivals
	}
	verdict := r.Situation.Verdict(facts)
	if verdict.Total != nil {
		if err := r.Plan.CheckWeights(ctx); err != nil {
			return Verdict{Doubt: BadPlan, Misfit: err}, ctx.Err()
		}
	}
	return verdict, nil
}

// Conclude gives the run's next state, and the tasks to pick for a recheck. Mend must be empty.
func (r *Review) Conclude(verdict Verdict, now time.Time) (run model.Run, recheck []int64) {
	// A run that comes with a conflict holds its sum against the others here, as it did where it was.
	if run = Reopen(r.Run); len(run.Rivals) > 0 && r.sum != nil {
		run.FormerTotal = r.sum
	}
	live := []string{}
	for _, p := range r.Live {
		live = append(live, p.Host)
	}
	switch {
	case verdict.Doubt == Conflict:
		run.Rewind(*r.hearsay)
		run.Rechecking, run.Reviewed = true, true
	case verdict.Doubt == BadPlan:
		run = Fail(run, fmt.Sprintf("%v; try another build or machine", verdict.Misfit), nil)
	case verdict.Doubt == Misfit:
		run.Rechecking, run.Reviewed = true, true
		if recheck = r.nextWave(); len(recheck) == 0 {
			run = Fail(run, fmt.Sprintf("%v, even after every task was counted again; try another machine with nqueens verify %d --all", verdict.Misfit, run.ID), live)
		}
	case r.open != nil:
		run.Rewind(*r.open)
		run.Reviewed = true
	case verdict.Doubt != NoDoubt:
		run = Fail(run, r.stuck, live)
	default:
		if run.Total = verdict.Total; run.Total != nil {
			run.TotalChecksum = model.TotalChecksum(run.Fingerprint, run.Total)
		}
		run.FinishedAt = cmp.Or(r.Run.FinishedAt, now)
		run.State, run.Rechecking, run.Reviewed, run.FormerTotal = model.Done, false, false, nil
		run.Weighed, run.Distrusted = r.suspectHosts(), nil
	}
	return run, recheck
}

func (r *Review) longestWave() int64 { return max(leastWave, r.Run.Tasks()/waveParts) }

// nextWave takes from every host, since any may be at fault, but most from those checked least.
// So a host that is often wrong is found in the first wave, and one with few subtotals soon after.
func (r *Review) nextWave() (tasks []int64) {
	hosts := slices.DeleteFunc(slices.Collect(maps.Values(r.hosts)), func(h *hostReview) bool { return len(h.unchecked) == 0 })
	if len(hosts) == 0 {
		return nil
	}
	least := slices.MinFunc(hosts, func(a, b *hostReview) int { return cmp.Compare(a.checked, b.checked) }).checked
	each := max(leastWave, min(least, r.longestWave()/int64(len(hosts))))
	for _, host := range hosts {
		tasks = append(tasks, host.unchecked[:min(each, int64(len(host.unchecked)))]...)
	}
	slices.Sort(tasks)
	return tasks
}
