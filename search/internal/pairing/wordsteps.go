package pairing

import (
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/simd"
)

const (
	blockWords = simd.ClashBlock / 64

	// All but a word's lowest byte is looked up, in groups.
	groups, groupBits = 7, 8
	groupMask         = 1<<groupBits - 1
)

// wordSteps are a matcher's steps for any processor.
type wordSteps struct {
	// clashes has, for each group and each value of its bits, the words of a block that meet it.
	clashes [groups][1 << groupBits][blockWords]uint64
}

// Partition moves the words without a bit to the front, and returns how many they are.
func (*wordSteps) Partition(words []uint64, bit uint) (without int) {
	for i, word := range words {
		words[i], words[without] = words[without], word
		without += int(^word >> (bit % 64) & 1)
	}
	return without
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
