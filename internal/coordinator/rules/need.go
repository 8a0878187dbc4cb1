package rules

import (
	"cmp"
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

// mostCounts is how often one host is asked for one task. After that it has nothing to add.
const mostCounts = 4

// Need is what a task needs next. With no Reason, it needs nothing.
type Need struct {
	Reason model.Reason
	// Stuck means that hosts are at work on the run, and none of them could help.
	Stuck bool
}

// Need maps a task's judged answers to what comes next.
func (s Situation) Need(answers []model.Answer) Need {
	noneLive := func(helps func(timesHeard int) bool) bool {
		return len(s.Live) > 0 && !slices.ContainsFunc(s.awaited(answers, disputePatience), func(host string) bool { return helps(heard(answers, host)) })
	}
	winner, evidence := Outcome(answers)
	switch {
	case !slices.ContainsFunc(answers, model.Answer.Stands):
		return Need{Reason: model.First}
	case winner == nil:
		return Need{model.Dispute, noneLive(func(times int) bool { return times < mostCounts })}
	case evidence < s.Required(winner.Host):
		mayCheckItself := s.Required(winner.Host) == OtherKernel && !winner.Borrowed()
		return Need{model.Recount, noneLive(func(times int) bool { return times == 0 || mayCheckItself && times < mostCounts })}
	case slices.ContainsFunc(answers, s.picked) && s.wouldGainByACount(answers):
		return Need{Reason: model.Recount}
	}
	return Need{}
}

func (s Situation) picked(a model.Answer) bool {
	return a.Stands() && (a.Check == model.Redundancy || a.Check == model.Recheck && s.Run.Rechecking)
}

// wouldGainByACount reports whether a settled task has only one host's word, and either another
// host is there or it has not been recounted here. What a file says of its own host is no check.
func (s Situation) wouldGainByACount(answers []model.Answer) bool {
	_, evidence := Outcome(answers)
	later := answers[slices.IndexFunc(answers, model.Answer.Stands)+1:]
	recounted := slices.ContainsFunc(later, func(a model.Answer) bool { return a.Stands() && a.Origin != model.FromImport })
	return evidence < OtherHost && (!recounted || slices.ContainsFunc(s.awaited(answers, spotCheckPatience), func(host string) bool { return heard(answers, host) == 0 }))
}

// Job makes the job that meets a need.
func (s Situation) Job(task int64, answers []model.Answer, need Need) model.Job {
	job := model.Job{RunID: s.Run.ID, Task: task, Reason: need.Reason, Round: int64(len(answers)), Tried: model.Witnesses(answers)}
	for _, a := range answers {
		// Were it an answer's round, the reply could be taken for a repeat.
		job.Round = max(job.Round, a.Round+1)
	}
	if need.Reason != model.First {
		job.Avoid = s.avoid(answers)
	}
	return job
}

// avoid lists the hosts that have answered, and the suspects. It spares the best of several
// live hosts: those heard least, and among them the sound.
func (s Situation) avoid(answers []model.Answer) []string {
	hosts := hostsOf(answers)
	for _, suspect := range s.Suspects {
		if s.Record(suspect.Host).Grade != model.Sound {
			hosts = withName(hosts, suspect.Host)
		}
	}
	compare := func(a, b string) int {
		return cmp.Or(cmp.Compare(heard(answers, a), heard(answers, b)), cmp.Compare(min(s.Record(a).Grade, 1), min(s.Record(b).Grade, 1)))
	}
	if len(s.Live) > 1 {
		best := slices.MinFunc(s.Live, compare)
		hosts = slices.DeleteFunc(hosts, func(host string) bool { return slices.Contains(s.Live, host) && compare(host, best) == 0 })
	}
	slices.Sort(hosts)
	return hosts
}

// Sends reports whether the cursor makes a job of a need. A dispute gets one more count even
// if that looks hopeless, so that resuming tries again.
func (n Need) Sends() bool { return n.Reason != "" && (!n.Stuck || n.Reason == model.Dispute) }
