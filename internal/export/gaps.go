package export

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/nqueens/nqueens/internal/model"
)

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
