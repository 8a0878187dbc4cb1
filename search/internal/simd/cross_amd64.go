//go:build !purego

package simd

//go:noescape
func crossSum(a, b *Square16, weights *Weights) (sum uint64, bitsSeen uint16)
