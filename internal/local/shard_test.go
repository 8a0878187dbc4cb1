package local

import (
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

func TestShardFileNameIsStable(t *testing.T) {
	spec := search.Spec{Problem: search.Problem{N: 9, Kind: search.All, Queens: []board.Cell{{Row: 1, Col: 2}}}, Method: search.Parity}
	if got := shardFileName(spec, model.Shard{Index: 3, Count: 8}); got != "n9-29ee3587dfa4-3-of-8.db" {
		t.Errorf("got %s, so shards of an earlier release would start again", got)
	}
}
