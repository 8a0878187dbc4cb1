package aggregator

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/store"
)

// mostAnswers ends a dispute in which every host keeps to its own number.
// The task then stays open until a person steps in.
const mostAnswers = 6

// outcome is where a task stands.
type outcome struct {
	settled  bool
	standing int      // answers that are not withdrawn
	avoid    []string // hosts that should not make the next count
}

// judge sets the verdicts of one task's answers, given in order of arrival.
func judge(answers []store.Answer, liveHosts []string) outcome {
	var standing []*store.Answer
	heard := map[string]int{}
	for i, answer := range answers {
		if answer.Verdict != store.Withdrawn {
			standing = append(standing, &answers[i])
			heard[answer.Host]++
		}
	}
	if len(standing) == 0 {
		return outcome{}
	}
	// Only the newest answer can win, so a new dissent always brings a further count.
	newest := standing[len(standing)-1].Subtotal
	settled := prevails(newest, standing, heard, liveHosts)
	first := slices.IndexFunc(standing, func(a *store.Answer) bool { return a.Subtotal.Cmp(newest) == 0 })
	for i, answer := range standing {
		switch {
		case !settled:
			answer.Verdict = store.Disputed
		case i == first:
			answer.Verdict = store.Accepted
		case answer.Subtotal.Cmp(newest) == 0:
			answer.Verdict = store.Agrees
		default:
			answer.Verdict = store.Outvoted
		}
	}
	return outcome{settled: settled, standing: len(standing), avoid: mostHeard(heard, liveHosts)}
}

// prevails reports whether a subtotal beats every rival: by coming from more
// hosts or, from as many, by more counts. A host cannot win just by repeating
// itself while a rival's host is there to be asked as often.
func prevails(subtotal *big.Int, standing []*store.Answer, heard map[string]int, liveHosts []string) bool {
	hosts, counts := support(subtotal, standing)
	for _, rival := range standing {
		if rival.Subtotal.Cmp(subtotal) == 0 {
			continue
		}
		rivalHosts, rivalCounts := support(rival.Subtotal, standing)
		if cmp.Or(cmp.Compare(hosts, rivalHosts), cmp.Compare(counts, rivalCounts)) <= 0 {
			return false
		}
		if hosts == rivalHosts && heard[rival.Host] < counts && slices.Contains(liveHosts, rival.Host) {
			return false
		}
	}
	return true
}

func support(subtotal *big.Int, standing []*store.Answer) (hosts, counts int) {
	var seen []string
	for _, answer := range standing {
		if answer.Subtotal.Cmp(subtotal) == 0 {
			counts++
			if !slices.Contains(seen, answer.Host) {
				seen = append(seen, answer.Host)
			}
		}
	}
	return len(seen), counts
}

// mostHeard lists the hosts that have answered, except live ones that have done so least.
func mostHeard(heard map[string]int, liveHosts []string) []string {
	least := math.MaxInt
	for _, host := range liveHosts {
		least = min(least, heard[host])
	}
	var hosts []string
	for host, times := range heard {
		if times > least || len(liveHosts) < 2 || !slices.Contains(liveHosts, host) {
			hosts = append(hosts, host)
		}
	}
	slices.Sort(hosts)
	return hosts
}
