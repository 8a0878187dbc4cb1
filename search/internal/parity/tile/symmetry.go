package tile

import "sort"

// A Symmetry rule picks the states (Ce, Re, Ro, Co) to count, and says how many
// each stands for. Summed over the eight images of any state, the weights are 8.
type Symmetry interface {
	// candidates drops the sets that no counted state of their size has.
	candidates(all choices) choices
	// narrow keeps what is counted together with the given Ce, and no more.
	narrow(from choices, evenCols Set) choices
	// The weight of a state that narrow kept is UnitWeight * ColWeight.
	UnitWeight(evenCols, evenRows, oddRows Set) uint64
	ColWeight(evenCols, oddCols Set) uint64
}

// choices are the values that each part of a state may take, in ascending order.
type choices struct{ evenCols, evenRows, oddRows, oddCols []Set }

// order ranks sets: by value, or against it. Either gives the same total, from
// different states, which is what makes a double check.
type order struct{ descending bool }

func (o order) before(x, y Set) bool { return x != y && x < y != o.descending }

// from is the sets that do not come before the least.
func (o order) from(sets []Set, least Set) []Set {
	if o.descending {
		return sets[:sort.Search(len(sets), func(i int) bool { return sets[i] > least })]
	}
	return sets[sort.Search(len(sets), func(i int) bool { return sets[i] >= least }):]
}

// leaders is the sets that do not come after their images.
func (o order) leaders(sets []Set, image func(Set) Set) (kept []Set) {
	for _, s := range sets {
		if !o.before(image(s), s) {
			kept = append(kept, s)
		}
	}
	return kept
}

func TwiceUnless(tie bool) uint64 {
	if tie {
		return 1
	}
	return 2
}

// Asymmetric counts every state once.
type Asymmetric struct{}

func (Asymmetric) candidates(all choices) choices     { return all }
func (Asymmetric) narrow(from choices, _ Set) choices { return from }
func (Asymmetric) UnitWeight(_, _, _ Set) uint64      { return 1 }
func (Asymmetric) ColWeight(_, _ Set) uint64          { return 1 }

// mirror swaps each even line with the one as far from the centre on the other
// side. Those are neighbouring bits, except for a middle line, which stays.
type mirror struct{ paired Set }

func (m mirror) of(s Set) Set {
	return s&^m.paired | s&m.paired&0x5555<<1 | s&m.paired&0xAAAA>>1
}

// oddRule is for odd n, where the symmetries mirror Ce, mirror Re and swap them.
type oddRule struct {
	order
	mirror mirror
}

func (r oddRule) candidates(all choices) choices {
	all.evenCols = r.leaders(all.evenCols, r.mirror.of)
	all.evenRows = r.leaders(all.evenRows, r.mirror.of)
	return all
}

func (r oddRule) narrow(from choices, evenCols Set) choices {
	from.evenRows = r.from(from.evenRows, evenCols)
	return from
}

func (r oddRule) UnitWeight(evenCols, evenRows, _ Set) uint64 {
	return TwiceUnless(evenCols == r.mirror.of(evenCols)) * TwiceUnless(evenRows == r.mirror.of(evenRows)) *
		TwiceUnless(evenCols == evenRows)
}

func (oddRule) ColWeight(_, _ Set) uint64 { return 1 }

// evenRule is for even n, where the eight symmetries bring each of the four sets,
// or its complement, into the place of Ce. Ce must be the first of those eight:
// smaller sets come first, and then the order decides.
type evenRule struct {
	order
	all Set
}

func (r evenRule) Complement(s Set) Set { return s ^ r.all }

func (r evenRule) Halves(s Set) bool { return 2*s.Size() == r.all.Size() }

func (r evenRule) ties(x, y Set) bool { return x == y || x == r.Complement(y) }

func (r evenRule) candidates(all choices) choices {
	switch {
	case len(all.evenCols) == 0:
	case r.Halves(all.evenCols[0]):
		all.evenCols = r.leaders(all.evenCols, r.Complement)
	case 2*all.evenCols[0].Size() > r.all.Size():
		all.evenCols = nil
	}
	return all
}

func (r evenRule) narrow(from choices, evenCols Set) choices {
	for _, sets := range []*[]Set{&from.evenRows, &from.oddRows, &from.oddCols} {
		*sets = r.from(*sets, evenCols)
		if r.Halves(evenCols) { // taking complements turns the order round
			*sets = order{!r.descending}.from(*sets, r.Complement(evenCols))
		}
	}
	return from
}

func (r evenRule) UnitWeight(evenCols, evenRows, oddRows Set) uint64 {
	return 2 * TwiceUnless(r.ties(evenCols, evenRows) || r.ties(evenCols, oddRows))
}

func (r evenRule) ColWeight(evenCols, oddCols Set) uint64 {
	return TwiceUnless(r.ties(evenCols, oddCols))
}

// arrange picks the rule for a board. A second pass takes other representatives
// or, where the board lacks the symmetry, a reflection of it that differs.
func arrange(b *Board, secondPass bool) (*Board, Symmetry) {
	for _, image := range []*Board{b.transposed(), b.mirrored()} {
		if image.equal(b) {
			continue
		}
		if secondPass {
			return image, Asymmetric{}
		}
		return b, Asymmetric{}
	}
	lines := len(b.Lines[Even])
	if b.N%2 == 1 {
		return b, oddRule{order{descending: !secondPass}, mirror{paired: Set(1<<(lines&^1) - 1)}}
	}
	return b, evenRule{order{descending: !secondPass}, Set(1<<lines - 1)}
}
