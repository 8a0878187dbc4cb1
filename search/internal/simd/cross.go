package simd

// crossLimit keeps a count times a weight within 15 bits.
const crossLimit = 1 << 12

// Weights has a factor from 0 to 8 for each product of a CrossSum.
type Weights [Lanes16][Lanes16]uint16

// Square is a 16-bit count for every two lanes.
type Square [Lanes16 * Lanes16]uint16

// CrossSum multiplies a square by the transpose of another: it sums
// weights[i][j] * a[32*i+j] * b[32*j+i]. It is not exact if any count is 4096 or more.
func CrossSum(a, b *Square, weights *Weights) (sum uint64, exact bool) {
	sum, bitsSeen := crossSum(a, b, weights)
	return sum, bitsSeen < crossLimit
}
