package rules

import (
	"cmp"
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

const (
	// mostCounts is how often one host is asked for one task. After that it has nothing to add.
	mostCounts = 4

	// A host counts a task this often only if the others that are awaited have let it pass.
	pickPatience    = 3
	disputePatience = mostCounts + 1
)

// Lack is why a task's accepted answer may not be in a total yet.
type Lack int

// The lacks.
const (
	NoLack       Lack = iota
	SuspectsWord      // its host has lost a dispute, and nothing sound confirms it
	TokensWord        // it is a borrowed machine's, and nothing checks it
	Questioned        // another run had another total
	Picked            // it was picked to be counted again
)

// Need is what a task needs next. With no Reason, it needs nothing.
type Need struct {
	Reason model.Reason
	Lack   Lack
	// Stuck means that hosts are at work on the run, and none of them could help.
	Stuck bool
}

// Need maps a task's judged answers to what comes next.
func (s Situation) Need(answers []model.Answer) Need {
	nobodyIs := func(helpful func(p model.Process, timesHeard int) bool) bool {
		return len(s.Live) > 0 && !slices.ContainsFunc(s.awaited(answers, disputePatience), func(p model.Process) bool { return helpful(p, heard(answers, p.Host)) })
	}
	recount := func(lack Lack, enough Evidence) Need {
		return Need{model.Recount, lack, nobodyIs(func(p model.Process, times int) bool {
			return times == 0 || enough < OtherHost && !p.Borrowed() && times < mostCounts
		})}
	}
	winner, evidence := Outcome(answers)
	switch {
	case !slices.ContainsFunc(answers, model.Answer.Stands):
		return Need{Reason: model.First}
	case winner == nil:
		return Need{Reason: model.Dispute, Stuck: nobodyIs(func(_ model.Process, times int) bool { return times < mostCounts })}
	case s.owesSpotCheck(answers):
		return Need{model.SpotCheck, Picked, nobodyIs(func(p model.Process, _ int) bool { return !p.Borrowed() })}
	case evidence < s.Required(winner.Host) || s.onlySuspectTokensBack(answers):
		return recount(SuspectsWord, s.Required(winner.Host))
	case winner.Borrowed() && evidence < OtherHost && !s.believes(*winner):
		return recount(TokensWord, OtherHost)
	case s.Run.Rechecking && len(s.Run.Rivals) > 0 && !confirmedHere(answers):
		return recount(Questioned, OtherKernel)
	case s.pick(answers) != model.Unpicked && s.wouldGainByACount(answers):
		return Need{model.Recount, Picked, winner.Borrowed() && recount(Picked, OtherHost).Stuck}
	}
	return Need{}
}

// pick is the strictest check that a task's standing answers were picked for.
func (s Situation) pick(answers []model.Answer) (check model.Check) {
	for _, a := range answers {
		if a.Stands() && (a.Check != model.Recheck || s.Run.Rechecking) {
			check = check.Or(a.Check)
		}
	}
	return check
}

// owesSpotCheck reports whether only borrowed machines back a picked answer, though one's own should.
func (s Situation) owesSpotCheck(answers []model.Answer) bool {
	check := s.pick(answers)
	return (check == model.OwedByOwn || check == model.Redundancy && s.hasOwnMachine()) && onlyBorrowedBack(answers)
}

func (s Situation) hasOwnMachine() bool {
	return slices.ContainsFunc(s.Live, func(p model.Process) bool { return !p.Borrowed() && !p.Lapsed })
}

func backs(a model.Answer) bool { return a.Verdict == model.Accepted || a.Verdict == model.Agrees }

func onlyBorrowedBack(answers []model.Answer) bool {
	return !slices.ContainsFunc(answers, func(a model.Answer) bool { return backs(a) && !a.Borrowed() })
}

// onlySuspectTokensBack is no evidence, however many they are: two that always answer 0 agree on everything.
func (s Situation) onlySuspectTokensBack(answers []model.Answer) bool {
	return onlyBorrowedBack(answers) && !slices.ContainsFunc(answers, func(a model.Answer) bool { return backs(a) && !s.suspect(a.Host) })
}

// confirmedHere reports whether a settled task has two counts, of which one is not from a file.
func confirmedHere(answers []model.Answer) bool {
	return len(answers) > 1 && backers(answers).here && backers(answers).evidence() > Unconfirmed
}

// wouldGainByACount reports whether a settled task has only one host's word, and either another
// host is there or it has not been recounted here. What a file says of its own host is no check.
func (s Situation) wouldGainByACount(answers []model.Answer) bool {
	winner, evidence := Outcome(answers)
	later := answers[slices.IndexFunc(answers, model.Answer.Stands)+1:]
	recounted := !winner.Borrowed() && slices.ContainsFunc(later, func(a model.Answer) bool { return a.Stands() && a.Origin != model.FromImport })
	return evidence < OtherHost && (!recounted || slices.ContainsFunc(s.awaited(answers, pickPatience), func(p model.Process) bool {
		return !p.Lapsed && heard(answers, p.Host) == 0
	}))
}

// awaited is the live hosts that a task may wait for. Tokens are left out once some host has counted it
// so many times, since they could go on letting it pass for ever.
func (s Situation) awaited(answers []model.Answer, patience int) []model.Process {
	if !slices.ContainsFunc(answers, func(a model.Answer) bool { return heard(answers, a.Host) >= patience }) {
		return s.Live
	}
	return slices.DeleteFunc(slices.Clone(s.Live), model.Process.Borrowed)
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
// live hosts: those heard least, among them the sound, and among those one's own.
func (s Situation) avoid(answers []model.Answer) []string {
	hosts := hostsOf(answers)
	for _, suspect := range s.suspectHosts() {
		hosts = withName(hosts, suspect)
	}
	compare := func(a, b model.Process) int {
		return cmp.Or(cmp.Compare(heard(answers, a.Host), heard(answers, b.Host)), falseFirst(s.suspect(a.Host), s.suspect(b.Host)), falseFirst(a.Borrowed(), b.Borrowed()))
	}
	if len(s.Live) > 1 {
		best := slices.MinFunc(s.Live, compare)
		hosts = slices.DeleteFunc(hosts, func(host string) bool {
			return slices.ContainsFunc(s.Live, func(p model.Process) bool { return p.Host == host && compare(p, best) == 0 })
		})
	}
	slices.Sort(hosts)
	return hosts
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// Sends reports whether the cursor makes a job of a need. A dispute gets one more count even
// if that looks hopeless, so that resuming tries again.
func (n Need) Sends() bool { return n.Reason != "" && (!n.Stuck || n.Reason == model.Dispute) }
