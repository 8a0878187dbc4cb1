package export

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/nqueens/nqueens/internal/model"
)

const maxShards = 1_000_000

// ParseShard reads "I/K".
func ParseShard(text string) (model.Shard, error) {
	left, right, _ := strings.Cut(text, "/")
	index, indexErr := strconv.ParseInt(strings.TrimSpace(left), 10, 64)
	count, countErr := strconv.ParseInt(strings.TrimSpace(right), 10, 64)
	switch {
	case indexErr != nil || countErr != nil:
		return model.Shard{}, fmt.Errorf("a shard is written I/K, such as 3/8, not %.40q", text)
	case count < 1 || count > maxShards:
		return model.Shard{}, fmt.Errorf("shard %d/%d: K must be from 1 to %d", index, count, maxShards)
	case index < 1 || index > count:
		return model.Shard{}, fmt.Errorf("shard %d/%d: I must be from 1 to %[2]d", index, count)
	}
	return model.Shard{Index: index, Count: count}, nil
}
