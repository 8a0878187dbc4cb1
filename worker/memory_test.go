package worker

import (
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/memory"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

func TestATaskWithNoRoomFailsBeforeItStarts(t *testing.T) {
	share := memory.Share{Limits: memory.Limits{Space: 2000, SpaceUsed: 1200}, Solvers: memory.Solvers{Kernel: search.AVX2}, Threads: 1}
	w := must.Get(New(t.Context(), Config{Threads: 1, Memory: share}))
	var job Assignment
	job.Plan = must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 40, Kind: search.HalfTurn}}))
	if _, err := w.solve(t.Context(), w.threads[0], job); err == nil || !strings.Contains(err.Error(), "ulimit -v") {
		t.Error(err)
	}
}
