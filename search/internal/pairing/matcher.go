package pairing

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	blockWords = 4
	blockSize  = 64 * blockWords

	// Shorter lists do not repay a block's tables.
	worthDividing = 2048

	// The highest bits are looked up in groups. They hold the numbers up to 55, and an inner pair's stop at 51.
	groups, groupBits = 7, 8
	groupMask         = 1<<groupBits - 1
)

// matcher counts the pairs of words, one from each of two lists, that have no bit in common.
// The words of one list must have no bits below the groups.
type matcher struct {
	order []uint // the bits, with those that rule out most pairs first
	// clashes has, for each group and each value of its bits, the words of a block that meet it.
	clashes [groups][1 << groupBits][blockWords]uint64
}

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
	if len(order) == 0 || len(b) <= worthDividing {
		for block := range slices.Chunk(a, blockSize) {
			count += m.lookUp(block, b)
		}
		return count
	}
	aWithout, bWithout := partition(a, order[0]), partition(b, order[0])
	count = m.divide(a[:aWithout], b[bWithout:], order[1:])
	return count + m.divide(a, b[:bWithout], order[1:])
}

// partition moves the words without a bit to the front, and returns how many they are.
func partition(words []uint64, bit uint) (without int) {
	for i, word := range words {
		words[i], words[without] = words[without], word
		without += int(^word >> (bit % 64) & 1)
	}
	return without
}

// lookUp compares each word with a whole block at once.
func (m *matcher) lookUp(block, words []uint64) uint64 {
	m.tabulate(block)
	clashing := 0
	for _, w := range words {
		t := &m.clashes
		a, b, c, d := &t[0][w>>8&groupMask], &t[1][w>>16&groupMask], &t[2][w>>24&groupMask], &t[3][w>>32&groupMask]
		e, f, g := &t[4][w>>40&groupMask], &t[5][w>>48&groupMask], &t[6][w>>56]
		clashing += bits.OnesCount64(a[0]|b[0]|c[0]|d[0]|e[0]|f[0]|g[0]) + bits.OnesCount64(a[1]|b[1]|c[1]|d[1]|e[1]|f[1]|g[1]) +
			bits.OnesCount64(a[2]|b[2]|c[2]|d[2]|e[2]|f[2]|g[2]) + bits.OnesCount64(a[3]|b[3]|c[3]|d[3]|e[3]|f[3]|g[3])
	}
	return uint64(len(block)*len(words) - clashing)
}

func (m *matcher) tabulate(block []uint64) {
	var byBit [blockWords][64]uint64
	for i := range byBit {
		if copy(byBit[i][:], block[min(64*i, len(block)):]) > 0 {
			transpose(&byBit[i])
		}
	}
	for group := range m.clashes {
		table := &m.clashes[group]
		for i := range groupBits {
			bit := 64 - (groups-group)*groupBits + i
			a, b, c, d := byBit[0][bit], byBit[1][bit], byBit[2][bit], byBit[3][bit]
			without, with := table[:1<<i], table[1<<i:][:1<<i]
			for value := range with {
				from, to := &without[value], &with[value]
				to[0], to[1], to[2], to[3] = from[0]|a, from[1]|b, from[2]|c, from[3]|d
			}
		}
	}
}

// transpose swaps bit i of word j with bit j of word i.
func transpose(words *[64]uint64) {
	for width, mask := uint(32), uint64(1<<32-1); width > 0; width, mask = width/2, mask^mask<<(width/2) {
		for i := uint(0); i < 64; i = (i + width + 1) &^ width {
			swapped := (words[i]>>(width%64) ^ words[(i+width)%64]) & mask
			words[i] ^= swapped << (width % 64)
			words[(i+width)%64] ^= swapped
		}
	}
}
