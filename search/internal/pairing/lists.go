package pairing

import (
	"math/bits"
	"slices"
)

// Lists is the fast Counter. It lists a core's inner pairings and its outer ones, and counts
// the ways to take one of each with no number in common. It keeps its memory between cores.
type Lists struct {
	inner, outer lister
	matcher      matcher
}

// No core takes long enough to need a stop.
func (l *Lists) pairings(s *Split, core uint64, _ <-chan struct{}) uint64 {
	inner := l.inner.list(core, 0, s.leastSum)
	if len(inner) == 0 {
		return 0
	}
	outer, low := s.outer(core)
	return l.matcher.disjoint(inner, l.outer.list(outer, low, s.leastSum))
}

// lister lists the pairings of some distances, each as a word that has bit 63-x if it takes the number x.
// It searches through the first half of the pairs. The rest, a tail, is listed once for each set of distances.
//
// A word leaves out the sums above 63. Only the first two outer pairs can have one, and search keeps those apart.
type lister struct {
	leastSum uint
	low      uint64 // the distances that may not lead a pair
	tailSize int
	tails    map[uint64][]uint64 // by their distances
	stored   []uint64            // holds the tails
	found    []uint64
}

func (l *lister) list(distances, low uint64, leastSum int) []uint64 {
	if l.tails == nil {
		l.tails = map[uint64][]uint64{}
	}
	clear(l.tails)
	l.tails[0] = []uint64{0}
	l.leastSum, l.low, l.tailSize = uint(leastSum), low, bits.OnesCount64(distances)/4*2
	l.stored, l.found = l.stored[:0], l.found[:0]
	l.search(distances, 0, 0)
	return l.found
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
func (l *lister) search(left, numbers, sums uint64) {
	if bits.OnesCount64(left) == l.tailSize {
		l.found = appendJoined(l.found, l.tail(left), numbers)
		return
	}
	i, rest, partners := l.next(left)
	for partners &^= sums>>(i-1) | numbers>>(63-i); partners != 0; partners &= partners - 1 {
		j := uint(bits.TrailingZeros64(partners))
		l.search(rest^1<<j, numbers|l.numbers(i, j), sums|1<<(i+j-1)|1<<(i-j)>>(l.leastSum+1))
	}
}

func (l *lister) tail(left uint64) []uint64 {
	if known, ok := l.tails[left]; ok {
		return known
	}
	var shorter [MaxN / 4][]uint64
	i, rest, partners := l.next(left)
	for index, each := 0, partners; each != 0; index, each = index+1, each&(each-1) {
		shorter[index] = l.tail(rest ^ each&-each)
	}
	start := len(l.stored)
	for index, each := 0, partners; each != 0; index, each = index+1, each&(each-1) {
		l.stored = appendJoined(l.stored, shorter[index], l.numbers(i, uint(bits.TrailingZeros64(each))))
	}
	l.tails[left] = l.stored[start:]
	return l.stored[start:]
}

// appendJoined adds some numbers to each word that has none of them. Which do cannot be predicted, so it does not branch.
func appendJoined(list, words []uint64, numbers uint64) []uint64 {
	size := len(list)
	list = slices.Grow(list, len(words))[:size+len(words)]
	for _, word := range words {
		list[size] = word | numbers
		var fits int
		if word&numbers == 0 {
			fits = 1
		}
		size += fits
	}
	return list[:size]
}
