package search

import (
	"math/big"

	"github.com/nqueens/nqueens/search/internal/pairing"
	"github.com/nqueens/nqueens/search/internal/parity"
	"github.com/nqueens/nqueens/search/internal/prefix"
	"github.com/nqueens/nqueens/search/internal/tight"
)

// Part is a plain sum over some of a plan's tasks.
type Part struct {
	Pass        int   // 0, or 1 for the second count of a double check
	Kind        Kind  // All, HalfTurn or QuarterTurn
	Coefficient int64 // the sum's factor in the total
	Tasks       int64
}

// split is a method's way to cut one part into chunks, one for each task.
type split interface {
	Chunks() int64
	Describe(chunk int64) string
}

type part struct {
	Part
	split        split
	milliseconds *big.Int
}

func (p part) seconds() float64 {
	milliseconds, _ := p.milliseconds.Float64()
	return milliseconds / 1000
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
			cost := nominalMilliseconds(spec, term.kind)
			allMilliseconds.Add(allMilliseconds, cost)
			parts = append(parts, part{Part: Part{Pass: pass, Kind: term.kind, Coefficient: term.coefficient}, milliseconds: cost})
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
		part.split = newSplit(spec, part.Part, max(1, share.Int64()))
		part.Tasks = part.split.Chunks()
	}
	return parts, divisor
}

func newSplit(spec Spec, part Part, chunks int64) split {
	secondPass := part.Pass == 1
	switch {
	case spec.Method == Tight:
		return spec.tightSearch(part.Kind, secondPass).Split(chunks)
	case spec.folds() && part.Kind == HalfTurn:
		return parity.NewFoldedSplit(spec.N, secondPass, chunks)
	case spec.folds() && part.Kind == QuarterTurn:
		return pairing.NewSplit(spec.N, secondPass, chunks)
	}
	var open []uint32
	for _, cells := range spec.openCells() {
		open = append(open, uint32(cells))
	}
	switch {
	case part.Kind == HalfTurn:
		return prefix.NewSplit(open, prefix.HalfTurn, secondPass, chunks)
	case part.Kind == QuarterTurn:
		return prefix.NewSplit(open, prefix.QuarterTurn, secondPass, chunks)
	case spec.Method == Prefix:
		return prefix.NewSplit(open, prefix.NoTurn, secondPass, chunks)
	}
	return parity.NewSplit(open, secondPass, chunks)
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
