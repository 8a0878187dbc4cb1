package rules

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

const (
	// mostMended bounds the tasks that one review hands back to be judged again.
	mostMended = 4096
	// A recheck takes at least so many of each host's subtotals at a time, and at most this part of the run.
	leastWave, waveParts = 4, 16
)

// Review goes through all of a run's answers, and says how the run ends or what it still
// needs. A total comes from here alone, and so never from running sums.
type Review struct {
	Situation
	plan *search.Plan

	position int64 // in the run, of the next task expected
	sums     []*big.Int
	hosts    map[string]*hostReview
	// Mend is the tasks that have a damaged or a barred answer, and must be judged again first.
	Mend []int64
	// open is the first task that a host could help with, and stuck says what the first other one needs.
	open  *int64
	stuck string
}

type hostReview struct {
	model.Share
	checked   int64
	unchecked []int64 // the first few
}

// NewReview starts a review.
func (s Situation) NewReview(plan *search.Plan) *Review {
	r := &Review{Situation: s, plan: plan, hosts: map[string]*hostReview{}, sums: make([]*big.Int, len(plan.Parts()))}
	for i := range r.sums {
		r.sums[i] = new(big.Int)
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
	if slices.ContainsFunc(answers, func(a model.Answer) bool { return a.Stands() && (!a.Intact(r.Run.Fingerprint) || r.Barred(a.Host)) }) {
		if len(r.Mend) < mostMended {
			r.Mend = append(r.Mend, task)
		}
		return
	}
	switch need := r.Need(answers); {
	case need.Stuck:
		r.stuck = cmp.Or(r.stuck, r.whatWouldSettle(answers))
	case need.Reason != "" && r.open == nil:
		r.open = &task
	}
	if winner, evidence := Outcome(answers); winner != nil {
		sum := r.sums[r.plan.PartOf(task)]
		sum.Add(sum, winner.Subtotal)
		r.credit(answers, winner, evidence)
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
	addTo(&host.Share, *winner, evidence, +1)
	if !r.wouldGainByACount(answers) {
		host.checked++
	} else if int64(len(host.unchecked)) < r.longestWave() {
		host.unchecked = append(host.unchecked, winner.Task)
	}
}

// ShareChanges gathers changes to the hosts' shares.
type ShareChanges map[string]model.Share

// Add counts an accepted answer in, or with the sign -1 out.
func (c ShareChanges) Add(answer model.Answer, evidence Evidence, sign int64) {
	share := c[answer.Host]
	share.Host = answer.Host
	addTo(&share, answer, evidence, sign)
	c[answer.Host] = share
}

func addTo(share *model.Share, answer model.Answer, evidence Evidence, sign int64) {
	share.Tasks += sign
	share.CPUSeconds += float64(sign) * answer.CPU.Seconds()
	if evidence >= OtherKernel {
		share.Confirmed += sign
	}
	if evidence >= OtherHost {
		share.Elsewhere += sign
	}
}

func (r *Review) whatWouldSettle(answers []model.Answer) string {
	const advice = "start a worker on another host, run nqueens verify there, or import its subtotals"
	if winner := accepted(answers); winner != nil {
		return fmt.Sprintf("host %q lost a dispute, and no host here can confirm its other subtotals; %s", winner.Host, advice)
	}
	return fmt.Sprintf("the counts of task %d keep disagreeing; %s, or distrust the host at fault", answers[0].Task, advice)
}

// Shares is each host's part of the accepted answers, by name. It lacks the tasks in Mend.
func (r *Review) Shares() (shares []model.Share) {
	for _, name := range slices.Sorted(maps.Keys(r.hosts)) {
		shares = append(shares, r.hosts[name].Share)
	}
	return shares
}

// Conclude gives the run's next state, and the tasks to pick for a recheck. Mend must be empty.
func (r *Review) Conclude(now time.Time) (run model.Run, recheck []int64) {
	r.skipTo(r.Run.Tasks())
	run = Reopen(r.Run)
	live := append([]string{}, r.Live...)
	switch {
	case r.open != nil:
		run.Rewind(*r.open)
		run.Reviewed = true
		return run, nil
	case r.stuck != "":
		return Fail(run, r.stuck, live), nil
	case run.Shard == model.Shard{}:
		total, err := r.plan.Total(r.sums)
		if err != nil {
			run.Rechecking, run.Reviewed = true, true
			if recheck = r.nextWave(); len(recheck) == 0 {
				run = Fail(run, fmt.Sprintf("%v, even after every task was counted again; try another machine with nqueens verify %d --all", err, run.ID), live)
			}
			return run, recheck
		}
		run.Total, run.TotalChecksum = total, model.TotalChecksum(run.Fingerprint, total)
	}
	if run.FinishedAt = r.Run.FinishedAt; run.FinishedAt.IsZero() {
		run.FinishedAt = now
	}
	run.State, run.Rechecking, run.Reviewed, run.FormerTotal = model.Done, false, false, nil
	return run, nil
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
