package vector

// From this even size on, a tile has so many Co that it needs a larger budget.
const smallestWideBoard = 38

// A wide board's levels grow by a step for each gigabyte in a thread's share of memory, up to this many.
// They then hold nearly all those of n=40 whole.
const mostBudgetSteps = 12

// budgetSteps is 1 for any sweep but productSweep, which alone is known to gain by more.
func budgetSteps(sweep unitSweep, share uint64) int {
	if _, gains := sweep.(*productSweep); !gains {
		return 1
	}
	return min(max(int(share>>30), 1), mostBudgetSteps)
}

// forEvenBoard enlarges a budget. A colour with most of the queens has its longest lists far above
// the leaves, and searching those in parts leaves all the lists below them too short.
func (b budget) forEvenBoard(n, steps int) budget {
	b.extraLevels = 5
	if n >= smallestWideBoard {
		b.levelNodes, b.blackBytes = 3*steps*b.levelNodes, 2*min(steps, 2)*b.blackBytes
	}
	return b
}

// enlargeBudget is for an even board. The first wide one settles how much memory the kernel takes.
func (e *foldedEngine) enlargeBudget(n int) {
	first := n >= smallestWideBoard && e.wideSteps == 0
	if first {
		e.wideSteps = budgetSteps(e.sweep, e.allowed)
	}
	if e.budget = e.budget.forEvenBoard(n, e.wideSteps); first {
		e.reserveBuffers()
	}
}

// Allow says how many bytes the kernel's thread may have to itself, before it meets a wide board.
// It works whatever they are, but may be faster with gigabytes.
func (k *Kernel) Allow(bytes uint64) { k.allowed = bytes }
