package parity

import (
	"math/big"
	"math/bits"
)

// uint128 holds any sum in this package: none exceeds 8 * 32!, which is under 2^121.
type uint128 struct{ high, low uint64 }

func (x uint128) plus(y uint128) uint128 {
	low, carry := bits.Add64(x.low, y.low, 0)
	return uint128{x.high + y.high + carry, low}
}

func (x uint128) times(y uint64) uint128 {
	high, low := bits.Mul64(x.low, y)
	return uint128{x.high*y + high, low}
}

func product(x, y uint64) uint128 { return uint128{low: x}.times(y) }

func (x uint128) big() *big.Int {
	value := new(big.Int).SetUint64(x.high)
	return value.Lsh(value, 64).Add(value, new(big.Int).SetUint64(x.low))
}
