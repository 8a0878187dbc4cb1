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

// How tight a board is shows only by trying it.
func tightMilliseconds(p Problem, kind Kind) *big.Int {
	const probes, nodesPerMillisecond, least = 256, 10_000, 10
	search, nodes := p.tightSearch(kind, false), new(big.Int)
	for probe := range probes {
		nodes.Add(nodes, search.Probe(func(depth, choices int) int {
			return int(splitMix(uint64(MaxTightN*probe+depth)) % uint64(choices))
		}))
	}
	nodes.Quo(nodes, big.NewInt(probes*nodesPerMillisecond))
	return nodes.Add(nodes, big.NewInt(least))
}

func foldedMilliseconds(p Problem, _ Kind) *big.Int {
	return big.NewInt(growth{base: 26 - 3*(1-p.N%2), tenths: 24}.milliseconds(p.N))
}

func pairingMilliseconds(p Problem, _ Kind) *big.Int {
	if p.N%4 >= 2 { // there are no solutions
		return big.NewInt(growth{}.milliseconds(0))
	}
	return big.NewInt(growth{base: 9, tenths: 62}.milliseconds(p.N / 4))
}

func parityMilliseconds(p Problem, _ Kind) *big.Int {
	if p.emptyBoard() {
		return big.NewInt(growth{base: 16, tenths: 57}.milliseconds(p.N))
	}
	// Losing the symmetry costs about one step of n.
	return big.NewInt(growth{base: 15, tenths: 57}.milliseconds(p.N - len(p.Queens)))
}

func rolledMilliseconds(p Problem, kind Kind) *big.Int {
	cost := parityMilliseconds(p, kind)
	return cost.Quo(cost, big.NewInt(2))
}

func prefixMilliseconds(p Problem, kind Kind) *big.Int {
	byKind := map[Kind]growth{All: {base: 13, tenths: 76}, HalfTurn: {base: 19, tenths: 33}, QuarterTurn: {base: 28, tenths: 18}}
	cost := byKind[kind].milliseconds(p.N - len(p.Queens))
	// Backtracking never visits a blocked cell, whereas the parity method visits every unit.
	for row := range p.N {
		open := int64(p.N)
		for _, cell := range p.Blocked {
			if cell.Row == row {
				open--
			}
		}
		if open < int64(p.N) {
			cost = max(1, cost/int64(p.N)*open)
		}
	}
	return big.NewInt(cost)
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
