package pairing

import (
	"math/bits"
	"slices"
)

const (
	blockWords = 4
	wordBlock  = 64 * blockWords

	// All but a word's lowest byte is looked up, in groups.
	groups, groupBits = 7, 8
	groupMask         = 1<<groupBits - 1
)

// wordSteps are a matcher's steps for any processor.
type wordSteps struct {
	// clashes has, for each group and each value of its bits, the words of a block that meet it.
	clashes [groups][1 << groupBits][blockWords]uint64
}

// Keep appends to a list the words that have no bit of lacks, with the bits of adds set.
// Which those are cannot be predicted, so it does not branch.
func (*wordSteps) Keep(list, words []uint64, lacks, adds uint64) []uint64 {
	size := len(list)
	list = slices.Grow(list, len(words))[:size+len(words)]
	for _, word := range words {
		list[size] = word | adds
		var fits int
		if word&lacks == 0 {
			fits = 1
		}
		size += fits
	}
	return list[:size]
}

// Split leaves the words without a bit at the front, and moves the others to room, which it may replace.
func (*wordSteps) Split(words, room []uint64, bit uint64) (without, with []uint64) {
	room = slices.Grow(room[:0], len(words))[:len(words)]
	moved, place := 0, bits.TrailingZeros64(bit)%64
	for i, word := range words {
		words[i-moved], room[moved] = word, word
		moved += int(word >> place & 1)
	}
	return words[:len(words)-moved], room[:moved]
}

// Clashes compares each word with a whole block at once.
func (m *wordSteps) Clashes(block, words []uint64) (clashing int) {
	m.tabulate(block)
	for _, w := range words {
		t := &m.clashes
		a, b, c, d := &t[0][w>>8&groupMask], &t[1][w>>16&groupMask], &t[2][w>>24&groupMask], &t[3][w>>32&groupMask]
		e, f, g := &t[4][w>>40&groupMask], &t[5][w>>48&groupMask], &t[6][w>>56]
		clashing += bits.OnesCount64(a[0]|b[0]|c[0]|d[0]|e[0]|f[0]|g[0]) + bits.OnesCount64(a[1]|b[1]|c[1]|d[1]|e[1]|f[1]|g[1]) +
			bits.OnesCount64(a[2]|b[2]|c[2]|d[2]|e[2]|f[2]|g[2]) + bits.OnesCount64(a[3]|b[3]|c[3]|d[3]|e[3]|f[3]|g[3])
	}
	return clashing
}

func (m *wordSteps) tabulate(block []uint64) {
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
