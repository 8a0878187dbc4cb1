package rules

import (
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

const (
	// A token may hold FirstAllowance jobs, and more as its answers are accepted, up to MostAllowance.
	FirstAllowance, MostAllowance = 256, 16384

	// OverdueGrace is how much longer an overdue job is left alone while its run has other
	// tasks to send. Until then nobody waits for it, and a slow machine may yet answer.
	OverdueGrace = time.Hour

	tasksInALoan = 10

	// A host counts a task this often only if the others that are awaited have let it pass.
	spotCheckPatience = 3
	disputePatience   = mostCounts + 1
)

// Allowance is how many jobs a token may hold at once.
func Allowance(t model.Token) int64 { return min(FirstAllowance+2*t.Tasks, MostAllowance) }

// LoanPeriod is how long a token has for a job, given the CPU time that is usual for one.
func LoanPeriod(taskSeconds float64, least time.Duration) time.Duration {
	return max(duration(tasksInALoan*taskSeconds), least)
}

// Lent gives a job as it is stored when a token gets it. Should it come back unanswered, in
// whatever way, others are then preferred.
func Lent(job model.Job, t model.Token) model.Job { return Reassigned(job, t.Name) }

// CreditedCPU is the CPU time that is stored for a token's answer: never more than it had the job for.
func CreditedCPU(claimedSeconds float64, had time.Duration) time.Duration {
	return time.Duration(max(min(claimedSeconds, had.Seconds()), 0) * float64(time.Second))
}

// awaited is the live hosts that a task may wait for. Tokens are left out once some host has counted it
// so many times, since they could go on letting it pass for ever.
func (s Situation) awaited(answers []model.Answer, patience int) []string {
	if !slices.ContainsFunc(answers, func(a model.Answer) bool { return heard(answers, a.Host) >= patience }) {
		return s.Live
	}
	return slices.DeleteFunc(slices.Clone(s.Live), func(host string) bool { return s.Tokens[host] })
}
