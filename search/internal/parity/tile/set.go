package tile

import (
	"iter"
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/subsets"
)

// Set holds some of the even, or some of the odd, rows or columns. Its highest
// bit is the line nearest the centre, so sets that are close as numbers agree on
// the lines that are searched first.
type Set uint32

func (s Set) Size() int { return bits.OnesCount32(uint32(s)) }

func (s Set) Innermost() int { return bits.Len32(uint32(s)) - 1 }

func (s Set) Outermost() int { return bits.TrailingZeros32(uint32(s)) }

// SetsOfSize yields them in ascending order, leaving out so many first.
func SetsOfSize(lines, size int, skipped int64) iter.Seq[Set] {
	return func(yield func(Set) bool) {
		if skipped >= subsets.Count(lines, size) {
			return
		}
		for s := Set(subsets.At(lines, size, skipped)); s>>lines == 0 && yield(s) && s != 0; {
			carried := s + s&-s // Gosper's step
			s = carried | (s^carried)>>(s.Outermost()+2)
		}
	}
}

// PlacesIn finds each of some sets in a list.
func PlacesIn(list, sets []Set) []int {
	placeOf := make(map[Set]int, len(list))
	for place, s := range list {
		placeOf[s] = place
	}
	places := make([]int, len(sets))
	for i, s := range sets {
		places[i] = placeOf[s]
	}
	return places
}

// OddLines is a mask of the odd rows or columns.
const OddLines = 0xAAAAAAAA

// Squeeze keeps the odd lines of a mask, line 2i+1 as bit i.
func Squeeze(lines uint32) uint16 {
	x := lines & OddLines >> 1
	x = (x | x>>1) & 0x33333333
	x = (x | x>>2) & 0x0F0F0F0F
	x = (x | x>>4) & 0x00FF00FF
	return uint16(x | x>>8)
}
