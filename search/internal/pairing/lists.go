package pairing

import "math/bits"

// Lists is the fast Counter. It lists a core's inner pairings and its outer ones, and counts
// the ways to take one of each with no number in common. It keeps its memory between cores.
type Lists struct {
	inner, outer lister
	matcher      *matcher
}

func newLists(m *matcher) *Lists {
	return &Lists{inner: lister{steps: m.steps}, outer: lister{steps: m.steps}, matcher: m}
}

// No core takes long enough to need a stop.
func (l *Lists) pairings(s *Split, core uint64, _ <-chan struct{}) uint64 {
	inner := l.inner.list(core, 0, s.leastSum)
	if len(inner) == 0 {
		return 0
	}
	outer, low := s.outer(core)
	return l.matcher.disjoint(inner, l.outer.list(outer, low, s.leastSum), 0)
}

// lister lists the pairings of some distances, each as a word that has bit 63-x if it takes the number x.
// It searches through the first three pairs, a head. The rest, a tail, is listed once for each set of distances.
//
// A word leaves out the sums above 63. Only the first two outer pairs can have one, and search keeps those apart.
type lister struct {
	steps    steps
	leastSum uint
	low      uint64 // the distances that may not lead a pair
	tailSize int
	// A set of the distances is also written without gaps, to index the tails.
	packedBit [64]uint32
	tails     []span   // in stored; the zero value if not yet listed
	listed    []uint32 // the others
	stored    []uint64
	found     []uint64
	heads     []head
	lastHead  []int32 // by the distances left, counted from 1; zero between lists
}

// head is the first pairs of a pairing: the numbers that they take, and the distances that they leave.
type head struct {
	numbers, left uint64
	packed        uint32
	earlier       int32 // the head before it that leaves the same distances, counted from 1
}

type span struct{ start, end int32 }

func (l *lister) list(distances, low uint64, leastSum int) []uint64 {
	for _, packed := range l.listed {
		l.tails[packed] = span{}
	}
	size := 0
	for rest := distances; rest != 0; rest, size = rest&(rest-1), size+1 {
		l.packedBit[bits.TrailingZeros64(rest)] = 1 << size
	}
	if len(l.tails) < 1<<size {
		l.tails, l.lastHead = make([]span, 1<<size), make([]int32, 1<<size)
	}
	l.leastSum, l.low, l.tailSize = uint(leastSum), low, max(size-6, 0)
	l.tails[0], l.stored, l.listed, l.found = span{0, 1}, append(l.stored[:0], 0), l.listed[:0], l.found[:0]
	l.heads = l.heads[:0]
	l.search(distances, 1<<size-1, 0, 0)
	l.joinHeads()
	return l.found
}

// joinHeads takes together the heads that have the same tails, which then stay in the cache and need not be kept.
func (l *lister) joinHeads() {
	for _, first := range l.heads {
		if first.earlier > 0 {
			continue
		}
		tails := l.tail(first.left, first.packed)
		for i := l.lastHead[first.packed]; i > 0; i = l.heads[i-1].earlier {
			numbers := l.heads[i-1].numbers
			l.found = l.steps.Keep(l.found, tails, numbers, numbers)
		}
		l.lastHead[first.packed], l.stored = 0, l.stored[:l.tails[first.packed].start]
	}
}

// next takes the greatest distance left, and says which others may be its partner.
func (l *lister) next(left uint64) (i uint, rest, partners uint64) {
	i = uint(bits.Len64(left) - 1)
	if rest = left ^ 1<<i; 2*bits.OnesCount64(left&l.low) == bits.OnesCount64(left) {
		return i, rest, rest & l.low
	}
	return i, rest, rest
}

func (l *lister) numbers(i, j uint) uint64 { return 1<<63>>(i+j+l.leastSum) | 1<<63>>(i-j) }

// search keeps the numbers taken twice, so that a shift of each gives the partners ruled out.
// In sums, bit i+j-1 is for the sum of i and j; only one pair has a sum too large for that.
func (l *lister) search(left uint64, packed uint32, numbers, sums uint64) {
	if bits.OnesCount64(left) == l.tailSize {
		l.heads = append(l.heads, head{numbers, left, packed, l.lastHead[packed]})
		l.lastHead[packed] = int32(len(l.heads))
		return
	}
	i, rest, partners := l.next(left)
	for partners &^= sums>>(i-1) | numbers>>(63-i); partners != 0; partners &= partners - 1 {
		j := uint(bits.TrailingZeros64(partners))
		l.search(rest^1<<j, packed^l.packedBit[i]^l.packedBit[j], numbers|l.numbers(i, j), sums|1<<(i+j-1)|1<<(i-j)>>(l.leastSum+1))
	}
}

func (l *lister) tail(left uint64, packed uint32) []uint64 {
	if l.tails[packed].end == 0 {
		l.listTail(left, packed)
	}
	return l.stored[l.tails[packed].start:l.tails[packed].end]
}

func (l *lister) listTail(left uint64, packed uint32) {
	var shorter [MaxN / 4][]uint64
	i, rest, partners := l.next(left)
	for index, each := 0, partners; each != 0; index, each = index+1, each&(each-1) {
		shorter[index] = l.tail(rest^each&-each, packed^l.packedBit[i]^l.packedBit[bits.TrailingZeros64(each)])
	}
	start := len(l.stored)
	for index, each := 0, partners; each != 0; index, each = index+1, each&(each-1) {
		numbers := l.numbers(i, uint(bits.TrailingZeros64(each)))
		l.stored = l.steps.Keep(l.stored, shorter[index], numbers, numbers)
	}
	l.tails[packed], l.listed = span{int32(start), int32(len(l.stored))}, append(l.listed, packed)
}
