package export

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

func (l *Ledger) compareRepeats() {
	for task, entries := range l.byTask() {
		l.Tasks++
		for _, e := range entries[1:] {
			first, again := l.subtotal(task, entries[0]), l.subtotal(task, e)
			if first.Count.Cmp(again.Count) == 0 {
				l.Repeats++
				continue
			}
			l.Findings.add(Finding{Fault: Conflict, place: l.place(e), Task: &task,
				Message: fmt.Sprintf("conflict: task %d has count %s, but %s has %s", task, again.claim(), l.place(entries[0]), first.claim())})
		}
	}
}

func (s Subtotal) claim() string {
	if s.Host == "" {
		return s.Count.String()
	}
	return fmt.Sprintf("%s from host %.100q", s.Count, s.Host)
}

// Total checks that every task is there and none is in question, and sums them. It adds to
// Findings, and returns nil if there are any. A total that differs from the published one is a finding.
func (l *Ledger) Total(summary Summary) *big.Int {
	if l.Plan == nil || l.abandoned {
		return nil
	}
	if l.Tasks < l.Plan.Tasks() {
		l.reportGaps()
	}
	// Only a recount of everything settles what another run has put in question.
	if l.inQuestion != nil && int64(len(l.recounted)) < l.Tasks {
		l.Findings.add(*l.inQuestion)
	}
	l.reportUnconfirmed(summary.suspects)
	if len(l.Findings.Listed) > 0 {
		return nil
	}
	total, err := l.Plan.Total(summary.partSums)
	if published, known := search.Published(l.Plan.Spec().Problem); err == nil && known && total.Cmp(published) != 0 {
		err = fmt.Errorf("the total %s disagrees with the published value %s", total, published)
	}
	if err != nil {
		l.Findings.add(Finding{Fault: BadTotal, Message: err.Error() + "; --recount all finds the wrong subtotals"})
		return nil
	}
	return total
}

// reportUnconfirmed names the lines that a run would count again, unless they were recounted here.
func (l *Ledger) reportUnconfirmed(suspects []model.Suspect) {
	// The files do not say which hosts could be asked, so this is as lenient as for a lone machine.
	s := rules.Situation{Run: model.Run{Settings: model.Settings{Mode: model.Local}}, Suspects: suspects}
	for task, entries := range l.byTask() {
		due := slices.ContainsFunc(entries, func(e entry) bool { return e.flags&recountDue != 0 })
		if _, recounted := slices.BinarySearch(l.recounted, task); recounted || !due && len(suspects) == 0 {
			continue
		}
		winner, evidence := rules.Outcome(l.answers(task, entries))
		why := "its run had yet to count it again"
		if evidence < s.Required(winner.Host) {
			why = fmt.Sprintf("host %.100q has lost a dispute", winner.Host)
		} else if !due || evidence == rules.OtherHost {
			continue
		}
		l.Findings.add(Finding{Fault: Unconfirmed, place: l.place(entries[0]), Task: &task,
			Message: fmt.Sprintf("task %d is unconfirmed, and %s; import the files and finish the run, or use --recount all", task, why)})
	}
}

func (l *Ledger) reportGaps() {
	var missing ranges
	byShard := make([]int64, max(l.shardCount, 1))
	next := int64(0)
	for task := range l.byTask() {
		missing.add(next, task-1)
		next = task + 1
		byShard[task%int64(len(byShard))]++
	}
	missing.add(next, l.Plan.Tasks()-1)
	first := missing[0][0]
	message := fmt.Sprintf("gap: %d of %d tasks are missing: %s", l.Plan.Tasks()-l.Tasks, l.Plan.Tasks(), missing.text(20))
	if l.Plan.Tasks()-l.Tasks == 1 {
		message = fmt.Sprintf("gap: task %d is missing", first)
	}
	l.Findings.add(Finding{Fault: Gap, Task: &first, Message: message})

	if l.shardCount > 1 {
		var short ranges
		for index := int64(1); index <= l.shardCount; index++ {
			if byShard[index-1] < (model.Shard{Index: index, Count: l.shardCount}).Below(l.Plan.Tasks()) {
				short.add(index, index)
			}
		}
		l.Findings.add(Finding{Fault: Gap, Message: fmt.Sprintf("gap: of %d shards, these are incomplete: %s", l.shardCount, short.text(maxRanges-1))})
	}
}

// ranges lists the first of some ascending, inclusive ranges of numbers.
type ranges [][2]int64

const maxRanges = 1000

func (r *ranges) add(first, last int64) {
	switch end := len(*r) - 1; {
	case first > last:
	case end >= 0 && (*r)[end][1]+1 == first:
		(*r)[end][1] = last
	case len(*r) < maxRanges:
		*r = append(*r, [2]int64{first, last})
	}
}

// text has the syntax of Slurm's --array, "1,4-6", with at most limit ranges.
func (r ranges) text(limit int) string {
	var words []string
	for _, span := range r[:min(len(r), limit)] {
		word := strconv.FormatInt(span[0], 10)
		if span[1] > span[0] {
			word += "-" + strconv.FormatInt(span[1], 10)
		}
		words = append(words, word)
	}
	if len(r) > limit {
		words = append(words, "...")
	}
	return strings.Join(words, ",")
}
