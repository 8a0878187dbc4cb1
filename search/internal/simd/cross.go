package simd

// crossLimit keeps a count times a weight within 15 bits.
const crossLimit = 1 << 12

// Weights has a factor from 0 to 8 for each product of a CrossSum.
type Weights [NarrowLanes][NarrowLanes]uint16

// CrossSum multiplies a square of narrow counts by the transpose of another: it
// sums weights[i][j] * a[i*stride+j] * b[j*stride+i]. It is not exact if any count
// is 4096 or more.
func CrossSum(a, b []uint16, stride int, weights *Weights) (sum uint64, exact bool) {
	size := (NarrowLanes-1)*stride + NarrowLanes
	sum, bitsSeen := crossSum(a[:size:len(a)], b[:size:len(b)], stride, weights)
	return sum, bitsSeen < crossLimit
}
