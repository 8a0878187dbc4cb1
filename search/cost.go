package search

import "math/big"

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

// nominalMilliseconds is the cost of one pass over one part.
func nominalMilliseconds(spec Spec, kind Kind) *big.Int {
	if spec.Method != Tight {
		return big.NewInt(modelMilliseconds(spec, kind))
	}
	// How tight a board is shows only by trying it.
	const probes, nodesPerMillisecond, least = 256, 10_000, 10
	search, nodes := spec.tightSearch(kind, false), new(big.Int)
	for probe := range probes {
		nodes.Add(nodes, search.Probe(func(depth, choices int) int {
			return int(splitMix(uint64(MaxTightN*probe+depth)) % uint64(choices))
		}))
	}
	nodes.Quo(nodes, big.NewInt(probes*nodesPerMillisecond))
	return nodes.Add(nodes, big.NewInt(least))
}

// suitedMethod resolves AutoMethod.
func (s Spec) suitedMethod() Method {
	if s.emptyBoard() || s.Version == 1 {
		return Parity
	}
	terms, _ := formula(s.Problem)
	cost := func(method Method) *big.Int {
		return nominalMilliseconds(Spec{Problem: s.Problem, Method: method}, terms[0].kind)
	}
	if s.N > MaxN {
		return Tight
	}
	// Costs tie when both are slight. Older releases can count by parity, but on a large board it is slow to start.
	const largestQuickStart = 20
	if order := cost(Tight).Cmp(cost(Parity)); order < 0 || order == 0 && s.N > largestQuickStart {
		return Tight
	}
	return Parity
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
func defaultTasks(cost *big.Int, parts int) int64 {
	milliseconds := int64(maxDefaultTasks * longTaskMilliseconds)
	if cost.IsInt64() {
		milliseconds = cost.Int64()
	}
	tasks := max(1, min(milliseconds/shortTaskMilliseconds, smoothProgressTasks), milliseconds/longTaskMilliseconds)
	return min(tasks, maxDefaultTasks-int64(parts-1))
}
