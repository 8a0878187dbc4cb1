package vector

import (
	"testing"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

func TestAWideBoardLeavesAQuarterOfACoresMemory(t *testing.T) {
	const gigabyte, besidesBudget = 1 << 30, 150 << 20
	for perCore := uint64(gigabyte); perCore <= 40*gigabyte; perCore += gigabyte / 2 {
		b := usualBudget.forEvenBoard(tile.MaxFoldedN, budgetSteps(new(productSweep), perCore))
		bytes := besidesBudget + b.blackBytes
		for height := 1; height < grid.MaxLines/2; height++ {
			bytes += 8 * b.levelSize(height)
		}
		if uint64(bytes) > perCore/4*3 {
			t.Errorf("with %d MB a core, a thread may take %d MB", perCore>>20, bytes>>20)
		}
	}
}

func TestABudgetHasOneStepUnlessMoreAreKnownToGain(t *testing.T) {
	if unknown, blocks := budgetSteps(new(productSweep), 0), budgetSteps(new(blockSweep), 1<<40); unknown != 1 || blocks != 1 {
		t.Errorf("%d steps without knowing the memory, and %d for blocks; want 1", unknown, blocks)
	}
}
