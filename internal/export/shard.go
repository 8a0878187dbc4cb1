package export

import (
	"fmt"
	"strconv"
	"strings"
)

const maxShards = 1_000_000

// Shard is the Index-th of Of fair shares of a plan, counted from 1: the tasks
// that leave Index-1 when divided by Of.
type Shard struct{ Index, Of int64 }

// ParseShard reads "I/K".
func ParseShard(text string) (Shard, error) {
	left, right, _ := strings.Cut(text, "/")
	index, indexErr := strconv.ParseInt(strings.TrimSpace(left), 10, 64)
	of, ofErr := strconv.ParseInt(strings.TrimSpace(right), 10, 64)
	switch {
	case indexErr != nil || ofErr != nil:
		return Shard{}, fmt.Errorf("a shard is written I/K, such as 3/8, not %.40q", text)
	case of < 1 || of > maxShards:
		return Shard{}, fmt.Errorf("shard %d/%d: K must be from 1 to %d", index, of, maxShards)
	case index < 1 || index > of:
		return Shard{}, fmt.Errorf("shard %d/%d: I must be from 1 to %[2]d", index, of)
	}
	return Shard{Index: index, Of: of}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// Tasks is how many of a plan's tasks fall to the shard.
func (s Shard) Tasks(planTasks int64) int64 { return (planTasks + s.Of - s.Index) / s.Of }
