package parity

import "sort"

// A symmetry rule picks the states (Ce, Re, Ro, Co) to count, and says how many
// each stands for. Summed over the eight images of any state, the weights are 8.
type symmetry interface {
	// candidates drops the sets that no counted state of their size has.
	candidates(all choices) choices
	// narrow keeps what is counted together with the given Ce, and no more.
	narrow(from choices, evenCols set) choices
	// The weight of a state that narrow kept is unitWeight * colWeight.
	unitWeight(evenCols, evenRows, oddRows set) uint64
	colWeight(evenCols, oddCols set) uint64
}

// choices are the values that each part of a state may take, in ascending order.
type choices struct{ evenCols, evenRows, oddRows, oddCols []set }

// order ranks sets: by value, or against it. Either gives the same total, from
// different states, which is what makes a double check.
type order struct{ descending bool }

func (o order) before(x, y set) bool { return x != y && x < y != o.descending }

// from is the sets that do not come before the least.
func (o order) from(sets []set, least set) []set {
	if o.descending {
		return sets[:sort.Search(len(sets), func(i int) bool { return sets[i] > least })]
	}
	return sets[sort.Search(len(sets), func(i int) bool { return sets[i] >= least }):]
}

// leaders is the sets that do not come after their images.
func (o order) leaders(sets []set, image func(set) set) (kept []set) {
	for _, s := range sets {
		if !o.before(image(s), s) {
			kept = append(kept, s)
		}
	}
	return kept
}

func twiceUnless(tie bool) uint64 {
	if tie {
		return 1
	}
	return 2
}

// asymmetric counts every state once.
type asymmetric struct{}

func (asymmetric) candidates(all choices) choices     { return all }
func (asymmetric) narrow(from choices, _ set) choices { return from }
func (asymmetric) unitWeight(_, _, _ set) uint64      { return 1 }
func (asymmetric) colWeight(_, _ set) uint64          { return 1 }

// mirror swaps each even line with the one as far from the centre on the other
// side. Those are neighbouring bits, except for a middle line, which stays.
type mirror struct{ paired set }

func (m mirror) of(s set) set {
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

func (r oddRule) narrow(from choices, evenCols set) choices {
	from.evenRows = r.from(from.evenRows, evenCols)
	return from
}

func (r oddRule) unitWeight(evenCols, evenRows, _ set) uint64 {
	return twiceUnless(evenCols == r.mirror.of(evenCols)) * twiceUnless(evenRows == r.mirror.of(evenRows)) *
		twiceUnless(evenCols == evenRows)
}

func (oddRule) colWeight(_, _ set) uint64 { return 1 }

// evenRule is for even n, where the eight symmetries bring each of the four sets,
// or its complement, into the place of Ce. Ce must be the first of those eight:
// smaller sets come first, and then the order decides.
type evenRule struct {
	order
	all set
}

func (r evenRule) complement(s set) set { return s ^ r.all }

func (r evenRule) halves(s set) bool { return 2*s.size() == r.all.size() }

func (r evenRule) ties(x, y set) bool { return x == y || x == r.complement(y) }

func (r evenRule) candidates(all choices) choices {
	switch {
	case len(all.evenCols) == 0:
	case r.halves(all.evenCols[0]):
		all.evenCols = r.leaders(all.evenCols, r.complement)
	case 2*all.evenCols[0].size() > r.all.size():
		all.evenCols = nil
	}
	return all
}

func (r evenRule) narrow(from choices, evenCols set) choices {
	for _, sets := range []*[]set{&from.evenRows, &from.oddRows, &from.oddCols} {
		*sets = r.from(*sets, evenCols)
		if r.halves(evenCols) { // taking complements turns the order round
			*sets = order{!r.descending}.from(*sets, r.complement(evenCols))
		}
	}
	return from
}

func (r evenRule) unitWeight(evenCols, evenRows, oddRows set) uint64 {
	return 2 * twiceUnless(r.ties(evenCols, evenRows) || r.ties(evenCols, oddRows))
}

func (r evenRule) colWeight(evenCols, oddCols set) uint64 {
	return twiceUnless(r.ties(evenCols, oddCols))
}

// arrange picks the rule for a board. A second pass takes other representatives
// or, where the board lacks the symmetry, a reflection of it that differs.
func arrange(b *board, secondPass bool) (*board, symmetry) {
	for _, image := range []*board{b.transposed(), b.mirrored()} {
		if image.equal(b) {
			continue
		}
		if secondPass {
			return image, asymmetric{}
		}
		return b, asymmetric{}
	}
	lines := len(b.lines[even])
	if b.n%2 == 1 {
		return b, oddRule{order{descending: !secondPass}, mirror{paired: set(1<<(lines&^1) - 1)}}
	}
	return b, evenRule{order{descending: !secondPass}, set(1<<lines - 1)}
}
