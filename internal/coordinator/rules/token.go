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
)

// Allowance is how many jobs a token may hold at once.
func Allowance(t model.Token) int64 {
	if t.Own {
		return MostAllowance
	}
	return min(FirstAllowance+2*t.Tasks, MostAllowance)
}

// LoanPeriod is how long a token has for a job, given the CPU time that is usual for one.
func LoanPeriod(taskSeconds float64, least time.Duration) time.Duration {
	return max(duration(tasksInALoan*taskSeconds), least)
}

// CreditedCPU is the CPU time that is stored for a token's answer: never more than it had the job for.
func CreditedCPU(claimedSeconds float64, had time.Duration) time.Duration {
	return time.Duration(max(min(claimedSeconds, had.Seconds()), 0) * float64(time.Second))
}

// keptFrom reports whether a token is kept to the pass that a task is not in.
func (s Situation) keptFrom(task int64, token string) bool {
	return s.Run.Spec.DoubleCheck && slices.Contains(s.Run.Passes[1-s.Pass(task)], token)
}

// NeedsPass reports whether a host is a token that has yet to be given a pass of a double check.
func NeedsPass(run model.Run, p model.Process) bool {
	return run.Spec.DoubleCheck && p.Borrowed() && !slices.Contains(run.Passes[0], p.Host) && !slices.Contains(run.Passes[1], p.Host)
}

// KeepToAPass gives a token the pass that it has counted more of or, if it is new, the one with fewer threads at work.
func (s Situation) KeepToAPass(token model.Process, processes []model.Process) model.Run {
	run := s.Run
	if !NeedsPass(run, token) {
		return run
	}
	var threads [2]int
	for pass, tokens := range run.Passes {
		for _, p := range processes {
			if run.CountedBy(p) && !p.Lapsed && slices.Contains(tokens, p.Host) {
				threads[pass] += p.Threads
			}
		}
	}
	pass := 0
	if i := slices.IndexFunc(s.Shares, func(share model.Share) bool { return share.Host == token.Host && share.Lone != [2]int64{} }); i >= 0 {
		pass = believedPass(s.Shares[i])
	} else if threads[1] < threads[0] {
		pass = 1
	}
	run.Passes[pass] = append(slices.Clip(run.Passes[pass]), token.Host)
	return run
}
