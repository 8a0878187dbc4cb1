package search

import "math/bits"

// shuffle is a fixed pseudo-random permutation of 0 to size-1 that needs no
// table: a four-round Feistel network, repeated until it lands within the size.
type shuffle struct {
	size     int64
	halfBits int
}

func newShuffle(size int64) shuffle {
	return shuffle{size: size, halfBits: (bits.Len64(uint64(size-1)) + 1) / 2}
}

func (s shuffle) at(index int64) int64 {
	mask := uint64(1)<<s.halfBits - 1
	for {
		left, right := uint64(index)>>s.halfBits, uint64(index)&mask
		for round := range uint64(4) {
			left, right = right, left^splitMix(4*right+round)&mask
		}
		if index = int64(left<<s.halfBits | right); index < s.size {
			return index
		}
	}
}

// splitMix is the first output of the SplitMix64 generator seeded with x.
func splitMix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
