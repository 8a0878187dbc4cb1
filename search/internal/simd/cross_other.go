//go:build !amd64 || purego

package simd

func crossSum(a, b *Square, weights *Weights) (sum uint64, bitsSeen uint16) {
	for i := range Lanes16 {
		for j := range Lanes16 {
			x, y := a[i*Lanes16+j], b[j*Lanes16+i]
			sum, bitsSeen = sum+uint64(weights[i][j])*uint64(x)*uint64(y), bitsSeen|x|y
		}
	}
	return sum, bitsSeen
}
