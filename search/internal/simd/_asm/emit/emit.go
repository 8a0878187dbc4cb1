// Package emit holds the idioms that the generators share.
package emit

import (
	"iter"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Argument loads a pointer or a word.
func Argument(name string) GPVirtual { return Load(Param(name), GP64()).(GPVirtual) }

// SliceArgument gives the start and the end of a slice.
func SliceArgument(name string, elementSize int) (start, end GPVirtual) {
	start, end = GP64(), GP64()
	Load(Param(name).Base(), start)
	Load(Param(name).Len(), end)
	IMUL3Q(Imm(uint64(elementSize)), end, end)
	ADDQ(start, end)
	return start, end
}

// Next steps a pointer and repeats the loop while it is below the end.
func Next(loop string, pointer Register, end Op, step int) {
	ADDQ(U32(step), pointer)
	CMPQ(pointer, end)
	JB(LabelRef(loop))
}

// At is the memory at a fixed offset from a pointer.
func At(base Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

// Indexed is the memory at base + index * scale.
func Indexed(base, index Register, scale uint8) Mem {
	return Mem{Base: base, Index: index, Scale: scale}
}

// OnStack frees a register by keeping its value in the frame.
func OnStack(value Register) Mem {
	local := AllocLocal(8)
	MOVQ(value, local)
	return local
}

// Bytes declares a constant whose size is a multiple of eight.
func Bytes(name string, size int, value func(place int) int) Mem {
	data := GLOBL(name, RODATA|NOPTR)
	for first := 0; first < size; first += 8 {
		var word uint64
		for i := range 8 {
			word |= uint64(byte(value(first+i))) << (8 * i)
		}
		DATA(first, U64(word))
	}
	return data
}

// Elements declares a 64-byte constant whose elements are of the given size.
func Elements(name string, size int, value func(place int) int) Mem {
	return Bytes(name, 64, func(i int) int { return value(i/size) >> (i % size * 8) })
}

// Wide loads 64 bytes.
func Wide(from Mem) VecVirtual {
	vector := ZMM()
	VMOVDQU64(from, vector)
	return vector
}

// WideZero is 64 zero bytes.
func WideZero() VecVirtual {
	zero := ZMM()
	VPXORD(zero, zero, zero)
	return zero
}

// Address loads the address of a constant, so that it can be indexed.
func Address(of Mem) GPVirtual {
	address := GP64()
	LEAQ(of, address)
	return address
}

// Interleave unpacks each vector with its partner at the given distance.
func Interleave(v []VecVirtual, distance int, low, high func(...Op)) {
	for i := range v {
		if i&distance == 0 {
			first := YMM()
			if v[i].Size() > first.Size() {
				first = ZMM()
			}
			low(v[i+distance], v[i], first)
			high(v[i+distance], v[i], v[i+distance])
			v[i] = first
		}
	}
}

// TransposeBytes turns eight vectors of words into one for each byte of a word, and gives those with the byte's number.
func TransposeBytes(v []VecVirtual) iter.Seq2[int, VecVirtual] {
	Interleave(v, 1, VPUNPCKLBW, VPUNPCKHBW)
	Interleave(v, 2, VPUNPCKLWD, VPUNPCKHWD)
	Interleave(v, 4, VPUNPCKLDQ, VPUNPCKHDQ)
	Interleave(v, 1, VPUNPCKLQDQ, VPUNPCKHQDQ)
	return func(yield func(int, VecVirtual) bool) {
		for i, byteOfWord := range []int{0, 1, 4, 5, 2, 3, 6, 7} {
			if !yield(byteOfWord, v[i]) {
				return
			}
		}
	}
}
