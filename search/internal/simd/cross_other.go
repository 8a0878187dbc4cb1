//go:build !amd64 || purego

package simd

func crossSum(a, b *Square16, weights *Weights) (sum uint64, bitsSeen uint16) {
	for i := range Lanes16 {
		for j := range Lanes16 {
			x, y := a[i*Lanes16+j], b[j*Lanes16+i]
			sum, bitsSeen = sum+uint64(weights[i][j])*uint64(x)*uint64(y), bitsSeen|x|y
		}
	}
	return sum, bitsSeen
}

func crossSumWide(_, _ *Square8, _ *Weights) (uint64, bool) {
	panic("simd: this build has no AVX-512 steps")
}
