//go:build !purego

package simd

//go:noescape
func crossSum(a, b []uint16, stride int, weights *Weights) (sum uint64, bitsSeen uint16)
