package pairing

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// matcher counts the pairs of words, one from each of two lists, that have no bit in common. The words
// of one list must have none in their lowest byte. The others hold the numbers up to 55, and an inner pair's stop at 51.
type matcher struct {
	steps
	block         int // how many words the steps compare a word with at once
	tableCost     int // of a block's tables, in words compared
	worthDividing int // shorter lists do not repay a block's tables
	// rooms holds the two lists of each depth. Every depth has one more bit that its lists cannot share.
	rooms [64][2][]uint64
}

// steps are those of package simd, or wordSteps.
type steps interface {
	Keep(list, words []uint64, lacks, adds uint64) []uint64
	Split(words, room []uint64, bit uint64) (without, with []uint64)
	Clashes(block, others []uint64) int
}

func wordMatcher() *matcher {
	return &matcher{steps: new(wordSteps), block: wordBlock, tableCost: 500, worthDividing: 2048}
}

func avx2Matcher() *matcher {
	return &matcher{steps: simd.NewMatcher(), block: simd.MatcherBlock, tableCost: 300, worthDividing: 768}
}

func avx512Matcher() *matcher {
	return &matcher{steps: simd.NewWideMatcher(), block: simd.WideMatcherBlock, tableCost: 200, worthDividing: 1536}
}

// disjoint overwrites the lists. It divides them by a bit, so as never to compare two words that both have it.
func (m *matcher) disjoint(a, b []uint64, depth int) (count uint64) {
	for {
		if len(a) > len(b) {
			a, b = b, a
		}
		var bit uint64
		if len(b) > m.worthDividing {
			bit = mostShared(a, b)
		}
		if bit == 0 {
			return count + m.compare(a, b)
		}
		room := &m.rooms[depth]
		room[0] = m.Keep(room[0][:0], a, bit, 0)
		b, room[1] = m.Split(b, room[1], bit)
		count += m.disjoint(room[0], room[1], depth+1)
	}
}

// compare compares every pair, with tables of whichever list makes that cheaper.
func (m *matcher) compare(a, b []uint64) (count uint64) {
	if m.cost(a, b) > m.cost(b, a) {
		a, b = b, a
	}
	for block := range slices.Chunk(a, m.block) {
		count += uint64(len(block)*len(b) - m.Clashes(block, b))
	}
	return count
}

func (m *matcher) cost(tabulated, others []uint64) int {
	return (len(tabulated) + m.block - 1) / m.block * (m.tableCost + len(others))
}

// mostShared is the bit that rules out most pairs in a sample, or 0 if none does.
// Choosing it afresh for every division halves the work.
func mostShared(a, b []uint64) uint64 {
	inA, inB := frequencies(a), frequencies(b)
	var best uint64 // a product, above the number of its bit
	for i := range inA {
		for bit, x, y := uint64(i), inA[i], inB[i]; x != 0; bit, x, y = bit+8, x>>8, y>>8 {
			best = max(best, x&0xFF*(y&0xFF)<<6|bit)
		}
	}
	return min(best>>6, 1) << (best & 63)
}

// frequencies says how many of some evenly spaced words have each bit: bit 8j+i in byte j of word i.
func frequencies(words []uint64) [8]uint64 {
	const mostWords, ones = 32, 0x0101010101010101
	var a, b, c, d, e, f, g, h uint64
	for i, step := 0, 1+len(words)/mostWords; i < len(words); i += step {
		w := words[i]
		a, b, c, d, e, f, g, h = a+w&ones, b+w>>1&ones, c+w>>2&ones, d+w>>3&ones, e+w>>4&ones, f+w>>5&ones, g+w>>6&ones, h+w>>7&ones
	}
	return [8]uint64{a, b, c, d, e, f, g, h}
}
