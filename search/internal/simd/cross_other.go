//go:build !amd64 || purego

package simd

func crossSum(a, b []uint16, stride int, weights *Weights) (sum uint64, bitsSeen uint16) {
	var turned [NarrowLanes][NarrowLanes]uint16
	for j := range turned {
		turned[j] = [NarrowLanes]uint16(b[j*stride:])
	}
	for i := range weights {
		for j, count := range (*[NarrowLanes]uint16)(a[i*stride:]) {
			bitsSeen |= count | turned[j][i]
			sum += uint64(weights[i][j]) * uint64(count) * uint64(turned[j][i])
		}
	}
	return sum, bitsSeen
}
