package simd

// crossLimit keeps a count times a weight within 15 bits.
const crossLimit = 1 << 12

// Weights has a factor from 0 to 8 for each product of a cross sum.
type Weights [Lanes8][Lanes8]uint8

// Square8 and Square16 are a count for every two lanes.
type (
	Square8  [Lanes8 * Lanes8]uint8
	Square16 [Lanes16 * Lanes16]uint16
)

// CrossSum16 multiplies a square by the transpose of another: it sums
// weights[i][j] * a[32*i+j] * b[32*j+i]. It is not exact if any count is 4096 or more.
func CrossSum16(a, b *Square16, weights *Weights) (sum uint64, exact bool) {
	sum, bitsSeen := crossSum(a, b, weights)
	return sum, bitsSeen < crossLimit
}

// CrossSum8 does the same for the counts of the AVX512 steps. It is not exact if any is 255.
func CrossSum8(a, b *Square8, weights *Weights) (sum uint64, exact bool) {
	sum, full := crossSumWide(a, b, weights)
	return sum, !full
}
