package pairing

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// matcher counts the pairs of words, one from each of two lists, that have no bit in common. The words
// of one list must have none in their lowest byte. The others hold the numbers up to 55, and an inner pair's stop at 51.
type matcher struct {
	steps
	worthDividing int    // shorter lists do not repay a block's tables
	order         []uint // the bits, with those that rule out most pairs first
}

// steps are simd.Matcher's, or wordSteps.
type steps interface {
	Clashes(block, others []uint64) int
	Partition(words []uint64, bit uint) (without int)
}

func wordMatcher() matcher   { return matcher{steps: new(wordSteps), worthDividing: 2048} }
func vectorMatcher() matcher { return matcher{steps: new(simd.Matcher), worthDividing: 768} }

// disjoint reorders the lists.
func (m *matcher) disjoint(a, b []uint64) uint64 {
	inA, inB := frequencies(a), frequencies(b)
	m.order = m.order[:0]
	for bit := range uint(64) {
		if inA[bit]*inB[bit] > 0 {
			m.order = append(m.order, bit)
		}
	}
	slices.SortFunc(m.order, func(x, y uint) int { return cmp.Compare(inA[y]*inB[y], inA[x]*inB[x]) })
	return m.divide(a, b, m.order)
}

// frequencies says how many of some evenly spaced words have each bit.
func frequencies(words []uint64) (counts [64]int) {
	const mostWords = 64
	for i := 0; i < len(words); i += 1 + len(words)/mostWords {
		for word := words[i]; word != 0; word &= word - 1 {
			counts[bits.TrailingZeros64(word)]++
		}
	}
	return counts
}

// divide never compares two words that both have the next bit in order.
func (m *matcher) divide(a, b []uint64, order []uint) (count uint64) {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(order) == 0 || len(b) <= m.worthDividing {
		for block := range slices.Chunk(a, simd.ClashBlock) {
			count += uint64(len(block)*len(b) - m.Clashes(block, b))
		}
		return count
	}
	aWithout, bWithout := m.Partition(a, order[0]), m.Partition(b, order[0])
	count = m.divide(a[:aWithout], b[bWithout:], order[1:])
	return count + m.divide(a, b[:bWithout], order[1:])
}
