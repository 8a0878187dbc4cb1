package search

// The cost model decides how many tasks a plan has, so it belongs to the plan
// version: it uses whole numbers only, and must not follow later speed-ups.

const (
	shortTaskMilliseconds = 100
	longTaskMilliseconds  = 60_000
	smoothProgressTasks   = 1000
	maxDefaultTasks       = 10_000_000
)

// growth is a cost that multiplies by tenths/10 with each step of n after base.
type growth struct {
	base   int
	tenths int64
}

func (g growth) milliseconds(n int) int64 {
	cost := int64(10)
	for range n - g.base {
		cost = cost * g.tenths / 10
	}
	return cost
}

func modelMilliseconds(spec Spec, kind Kind) int64 {
	n := spec.N - len(spec.Queens)
	var cost int64
	switch {
	case kind == HalfTurn && spec.folds():
		return growth{base: 26 - 3*(1-n%2), tenths: 24}.milliseconds(n)
	case kind == QuarterTurn && spec.folds() && n%4 >= 2: // there are none
		return growth{}.milliseconds(0)
	case kind == QuarterTurn && spec.folds():
		return growth{base: 9, tenths: 62}.milliseconds(n / 4)
	case kind == QuarterTurn:
		cost = growth{base: 28, tenths: 18}.milliseconds(n)
	case kind == HalfTurn:
		cost = growth{base: 19, tenths: 33}.milliseconds(n)
	case spec.Method == Prefix:
		cost = growth{base: 13, tenths: 76}.milliseconds(n)
	case spec.emptyBoard():
		return growth{base: 16, tenths: 57}.milliseconds(n)
	default: // losing the symmetry costs about one step of n
		return growth{base: 15, tenths: 57}.milliseconds(n)
	}
	// Backtracking never visits a blocked cell, whereas the parity method visits every unit.
	for row := range spec.N {
		open := int64(spec.N)
		for _, cell := range spec.Blocked {
			if cell.Row == row {
				open--
			}
		}
		if open < int64(spec.N) {
			cost = max(1, cost/int64(spec.N)*open)
		}
	}
	return cost
}

// defaultTasks leaves room under the cap for each part to round up to one task.
func defaultTasks(milliseconds int64, parts int) int64 {
	tasks := max(1, min(milliseconds/shortTaskMilliseconds, smoothProgressTasks), milliseconds/longTaskMilliseconds)
	return min(tasks, maxDefaultTasks-int64(parts-1))
}
