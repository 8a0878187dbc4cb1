package search

import (
	"math/big"

	"github.com/nqueens/nqueens/search/internal/method"
)

// Part is a plain sum over some of a plan's tasks.
type Part struct {
	Pass        int   // 0, or 1 for the second count of a double check
	Kind        Kind  // All, HalfTurn or QuarterTurn
	Coefficient int64 // the sum's factor in the total
	Tasks       int64
}

type part struct {
	Part
	split        method.Split
	milliseconds *big.Int // the nominal cost
	seconds      float64  // the forecast
}

type term struct {
	kind        Kind
	coefficient int64
}

// formula writes a problem's kind in terms of those that are searched for.
func formula(p Problem) (terms []term, divisor int64) {
	switch {
	case p.Kind == Distinct && p.N == 1: // the one solution that is its own mirror image
		return []term{{All, 1}}, 1
	case p.Kind == Distinct: // Burnside's lemma
		return []term{{All, 1}, {HalfTurn, 1}, {QuarterTurn, 2}}, 8
	case p.Kind == NonSquareRoot:
		return []term{{All, 1}, {QuarterTurn, -1}}, 1
	}
	return []term{{p.Kind, 1}}, 1
}

func makeParts(spec Spec) (parts []part, divisor int64) {
	terms, divisor := formula(spec.Problem)
	passes := 1
	if spec.DoubleCheck {
		passes = 2
	}
	allMilliseconds := new(big.Int)
	for pass := range passes {
		for _, term := range terms {
			way := spec.wayTo(term.kind)
			cost := way.milliseconds(spec.Problem, term.kind)
			likely, _ := way.likelyMilliseconds(spec.Problem, cost).Float64()
			allMilliseconds.Add(allMilliseconds, cost)
			parts = append(parts, part{Part: Part{Pass: pass, Kind: term.kind, Coefficient: term.coefficient}, milliseconds: cost, seconds: likely / 1000})
		}
	}
	wanted := spec.TasksWanted
	if wanted == 0 {
		wanted = defaultTasks(allMilliseconds, len(parts))
	}
	for i := range parts {
		part := &parts[i]
		share := big.NewInt(wanted)
		share.Mul(share, part.milliseconds).Quo(share, allMilliseconds)
		part.split = spec.wayTo(part.Kind).split(spec, part.Kind, part.Pass == 1, max(1, share.Int64()))
		part.Tasks = part.split.Chunks()
	}
	return parts, divisor
}
