package search

import (
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/pairing"
	"github.com/nqueens/nqueens/search/internal/parity"
	"github.com/nqueens/nqueens/search/internal/prefix"
	"github.com/nqueens/nqueens/search/internal/rolled"
	"github.com/nqueens/nqueens/search/internal/tight"
)

// way is a row of the table of methods: how one part of a plan is counted.
type way struct {
	since int // the first plan version that has it
	// takes is asked only about All, HalfTurn and QuarterTurn.
	takes func(spec Spec, kind Kind) bool
	split func(spec Spec, kind Kind, secondPass bool, chunks int64) method.Split
	// milliseconds is the nominal cost of one pass.
	milliseconds func(p Problem, kind Kind) *big.Int
	// forecast, if not nil, betters the nominal cost where that need not stay fixed.
	forecast func(p Problem, nominal *big.Int) *big.Int
}

// ways is the table of methods. A part goes to the first row that takes it, of those that the plan's version has.
var ways = []way{
	{
		since: 2,
		takes: func(s Spec, _ Kind) bool { return s.Method == Tight },
		split: func(s Spec, kind Kind, secondPass bool, chunks int64) method.Split {
			return s.tightSearch(kind, secondPass).Split(chunks)
		},
		milliseconds: tightMilliseconds,
	},
	{
		since: 2,
		takes: func(s Spec, kind Kind) bool { return kind == HalfTurn && s.folds() },
		split: func(s Spec, _ Kind, secondPass bool, chunks int64) method.Split {
			return parity.NewHalfTurnSplit(s.N, secondPass, chunks)
		},
		milliseconds: foldedMilliseconds,
	},
	{
		since: 2,
		takes: func(s Spec, kind Kind) bool { return kind == QuarterTurn && s.folds() },
		split: func(s Spec, _ Kind, secondPass bool, chunks int64) method.Split {
			return pairing.NewSplit(s.N, secondPass, chunks)
		},
		milliseconds: pairingMilliseconds,
	},
	{
		since: 3,
		takes: func(s Spec, kind Kind) bool { return kind == All && s.rolls() },
		split: func(s Spec, _ Kind, secondPass bool, chunks int64) method.Split {
			if s.TasksWanted == 0 { // tasks of minutes are worth the work that they share
				return rolled.NewSplit(s.N, secondPass, min(chunks, smoothProgressTasks), chunks)
			}
			return rolled.NewSplit(s.N, secondPass, chunks, chunks)
		},
		milliseconds: rolledMilliseconds,
	},
	{
		since: 1,
		takes: func(s Spec, kind Kind) bool { return kind == All && s.Method == Parity },
		split: func(s Spec, _ Kind, secondPass bool, chunks int64) method.Split {
			return parity.NewSplit(s.narrowCells(), secondPass, chunks)
		},
		milliseconds: parityMilliseconds,
		forecast:     forecastByStates,
	},
	{
		since: 1,
		takes: func(Spec, Kind) bool { return true },
		split: func(s Spec, kind Kind, secondPass bool, chunks int64) method.Split {
			turn := map[Kind]prefix.Turn{All: prefix.NoTurn, HalfTurn: prefix.HalfTurn, QuarterTurn: prefix.QuarterTurn}[kind]
			return prefix.NewSplit(s.narrowCells(), turn, secondPass, chunks)
		},
		milliseconds: prefixMilliseconds,
	},
}

func (s Spec) wayTo(kind Kind) way {
	return ways[slices.IndexFunc(ways, func(w way) bool { return w.since <= s.Version && w.takes(s, kind) })]
}

// oldestVersion is the first that counts every part in the same way.
func (s Spec) oldestVersion() (version int) {
	terms, _ := formula(s.Problem)
	for _, term := range terms {
		version = max(version, s.wayTo(term.kind).since)
	}
	return version
}

// folds reports whether turned solutions can be counted by their distances from the centre.
func (s Spec) folds() bool {
	const smallestTurned = 4
	return s.Method == Parity && s.emptyBoard() && s.N >= smallestTurned
}

// rolls reports whether the board's edges can be joined, with every cell keeping its colour.
func (s Spec) rolls() bool { return s.Method == Parity && s.emptyBoard() && s.N%2 == 0 }

// narrowCells is openCells for n up to MaxN.
func (p Problem) narrowCells() (open []uint32) {
	for _, cells := range p.openCells() {
		open = append(open, uint32(cells))
	}
	return open
}

func (p Problem) tightSearch(kind Kind, secondPass bool) *tight.Search {
	turn := tight.NoTurn
	switch kind {
	case HalfTurn:
		turn = tight.HalfTurn
	case QuarterTurn:
		turn = tight.QuarterTurn
	}
	return tight.NewSearch(p.openCells(), turn, secondPass)
}

// suitedMethod resolves AutoMethod.
func (s Spec) suitedMethod() Method {
	if s.emptyBoard() || s.Version == 1 {
		return Parity
	}
	terms, _ := formula(s.Problem)
	cost := func(method Method) *big.Int {
		s.Method = method
		way := s.wayTo(terms[0].kind)
		return way.likelyMilliseconds(s.Problem, way.milliseconds(s.Problem, terms[0].kind))
	}
	if s.N > MaxN {
		return Tight
	}
	// Costs tie when both are slight. On a large board, parity is slow to start.
	const largestQuickStart = 20
	if order := cost(Tight).Cmp(cost(Parity)); order < 0 || order == 0 && s.N > largestQuickStart {
		return Tight
	}
	return Parity
}
