package local

import (
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

func TestShardFileNameIsStable(t *testing.T) {
	spec := search.Spec{Problem: search.Problem{N: 9, Kind: search.All, Queens: []board.Cell{{Row: 1, Col: 2}}}, Method: search.Parity}
	if got := shardFileName(spec, model.Shard{Index: 3, Count: 8}); got != "n9-29ee3587dfa4-3-of-8.db" {
		t.Errorf("got %s, so shards of an earlier release would start again", got)
	}
	spec = search.Spec{Problem: search.Problem{N: 30, Kind: search.All}, Method: search.Parity, Version: 3}
	if got := shardFileName(spec, model.Shard{Index: 3, Count: 8}); got != "n30-a99194c2bb35-3-of-8.db" {
		t.Errorf("got %s for a rolled board", got)
	}
}

func TestAShardFollowsThePlanVersionOfThoseThatHaveBegun(t *testing.T) {
	for _, c := range []struct{ n, begun, named, want int }{{26, 1, 0, 1}, {26, 3, 0, 3}, {26, 1, 3, 3}, {26, 3, 2, 1}, {12, 3, 0, 3}, {27, 1, 0, 1}} {
		plan := func(version int, doubleCheck bool) *search.Plan {
			return must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: c.n}, Version: version, DoubleCheck: doubleCheck}))
		}
		shards := Shards(t.TempDir())
		must.Do(must.Get(shards.Open(t.Context(), plan(c.begun, false).Spec(), model.Shard{Index: 1, Count: 3})).Close())
		for index := range int64(2) {
			request := Request{Plan: plan(c.named, index == 1), AnyMethod: true, AnyCheck: true, Version: c.named}
			if got := must.Get(shards.Plan(request, model.Shard{Index: index + 1, Count: 3})).Spec(); got.Version != c.want {
				t.Errorf("%+v: shard %d has %+v", c, index+1, got)
			}
		}
	}
}
