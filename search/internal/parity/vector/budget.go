package vector

// budget bounds a kernel's memory. More of it keeps lists long enough to fill
// vectors, and tiles whole.
type budget struct {
	levelNodes, blackBytes int
	// extraLevels is how many levels above the lowest get its whole size. The others get less and less.
	extraLevels int
}

var usualBudget = budget{levelNodes: 2 << 20, blackBytes: 112 << 20}

// levelSize is how many words a level holds before it is searched on, by its height
// above the leaves.
func (b budget) levelSize(height int) int {
	return b.levelNodes >> min(max(height-1-b.extraLevels, 0), 4)
}

// reserveBuffers makes room for the buffers that follow the budget.
func (w *workspace) reserveBuffers() {
	const busyLevels, spareNodes = 6, 1 << 18
	for height := 1; height <= busyLevels; height++ {
		w.reserve(&w.levels[height], w.budget.levelSize(height)+spareNodes)
	}
	w.reserve(&w.black, w.budget.blackBytes/8)
}

// reserve makes room in a buffer, without keeping its contents. The room that it had goes back to the system.
func (w *workspace) reserve(buffer *[]uint64, words int) {
	if cap(*buffer) >= words {
		return
	}
	if release := w.releases[buffer]; release != nil {
		release()
	}
	*buffer, w.releases[buffer] = reserve(w, words)
}
