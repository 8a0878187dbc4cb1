package export

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/nqueens/nqueens/search"
)

// Draw picks so many of the tasks that were read, ascending. Every set is equally likely, and
// a seed always gives the same one, by the rule in docs/spec/export-format.md.
func (l *Ledger) Draw(sample, seed int64) []int64 {
	drawn, left := []int64{}, l.Tasks
	for task := range l.byTask() {
		if int64(len(drawn)) == sample {
			break
		}
		hash := sha256.Sum256(fmt.Appendf(nil, "%d %d", seed, task))
		if place, _ := bits.Mul64(binary.BigEndian.Uint64(hash[:]), uint64(left)); int64(place) < sample-int64(len(drawn)) {
			drawn = append(drawn, task)
		}
		left--
	}
	return drawn
}

// Holds reports whether the files have any answer to a task.
func (l *Ledger) Holds(task int64) bool {
	return task >= 0 && slices.ContainsFunc(l.pages[task/pageTasks], func(e entry) bool { return int64(e.offset) == task%pageTasks })
}

// drawnOf yields those of some ascending tasks that were read.
func (l *Ledger) drawnOf(tasks []int64) iter.Seq2[int64, []entry] {
	return func(yield func(int64, []entry) bool) {
		for task, entries := range l.byTask() {
			if _, drawn := slices.BinarySearch(tasks, task); drawn && !yield(task, entries) {
				return
			}
		}
	}
}

// Cost is about how much CPU time recounting some tasks would take on a solver. It is 0 if their lines do not say.
func (l *Ledger) Cost(tasks []int64, solver *search.Solver) (seconds float64) {
	for task, entries := range l.drawnOf(tasks) {
		was := l.answer(task, entries[0]).TimedKernel()
		seconds += float64(entries[0].cpuSeconds) * search.RoughSlowdown(l.Plan, task, solver.Kernel(l.Plan, task), was)
	}
	return seconds
}

// FewestCaught is the fewest wrong tasks among so many of which a sample would hold one with
// 95% certainty. It is 0 for an empty sample.
func FewestCaught(tasks, sample int64) int64 {
	if sample == 0 {
		return 0
	}
	wrong := int64(0)
	for miss := 1.0; miss > 0.05; wrong++ {
		miss *= float64(tasks-sample-wrong) / float64(tasks-wrong)
	}
	return wrong
}
