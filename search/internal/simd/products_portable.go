package simd

import (
	"math/bits"
	"unsafe"
)

// These two steps take a word at a time. NEON uses them, and they define those of AVX2.

type vector = [vectorBytes / 8]uint64

func vectorAt(base *byte, offset int) *vector {
	return (*vector)(unsafe.Add(unsafe.Pointer(base), offset))
}

func pickCellsByWords(cells, diagonals *byte, rows []PickedRow, cols, slotBits uint32) {
	slots := uint64(slotBits)<<32 | uint64(slotBits)
	for i := range rows {
		for rest := cols; rest != 0; rest &= rest - 1 {
			col := bits.TrailingZeros32(rest)
			from := rows[i].diagonals[col]
			cell, rising, falling := vectorAt(cells, int(rows[i].cells)+col*cellBytes), vectorAt(diagonals, int(from[0])), vectorAt(diagonals, int(from[1]))
			for word := range cell {
				cell[word] = rising[word] & falling[word] & slots
			}
		}
	}
}

func countProductsByWords(table *uint32, products *Product, cells *byte, chunks, entries, perEntry int, endings []Ending) {
	words := func(offset uint16) []uint64 {
		return unsafe.Slice(&vectorAt(cells, int(offset)*productUnit)[0], chunks*len(vector{}))
	}
	for _, ending := range endings {
		line := unsafe.Slice(table, (int(ending.line)+1)*entries)[int(ending.line)*entries:]
		own := unsafe.Slice(products, (int(ending.pair)+1)*entries*perEntry)[int(ending.pair)*entries*perEntry:]
		for i, product := range own {
			if product == NoProduct {
				continue
			}
			sum, second := 0, words(product.second)
			for word, first := range words(product.first) {
				sum += bits.OnesCount64(first & second[word])
			}
			line[i/perEntry] += uint32(sum)
		}
	}
}
