package tile

import (
	"math/big"
	"math/bits"
)

// Uint128 holds any sum of the method: none exceeds 8 * 32!, which is under 2^121.
type Uint128 struct{ High, Low uint64 }

func (x Uint128) Plus(y Uint128) Uint128 {
	low, carry := bits.Add64(x.Low, y.Low, 0)
	return Uint128{x.High + y.High + carry, low}
}

func (x Uint128) Times(y uint64) Uint128 {
	high, low := bits.Mul64(x.Low, y)
	return Uint128{x.High*y + high, low}
}

func Product(x, y uint64) Uint128 { return Uint128{Low: x}.Times(y) }

func (x Uint128) Big() *big.Int {
	value := new(big.Int).SetUint64(x.High)
	return value.Lsh(value, 64).Add(value, new(big.Int).SetUint64(x.Low))
}
