package tile

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestSumsCarryPast64Bits(t *testing.T) {
	random, sum, want := rand.New(rand.NewPCG(9, 10)), Uint128{}, new(big.Int)
	for range 1000 {
		x, y, weight := random.Uint64()>>4, random.Uint64()>>12, random.Uint64N(9)
		sum = sum.Plus(Product(x, y).Times(weight))
		term := new(big.Int).SetUint64(x)
		want.Add(want, term.Mul(term, new(big.Int).SetUint64(y)).Mul(term, new(big.Int).SetUint64(weight)))
	}
	if sum.Big().Cmp(want) != 0 {
		t.Errorf("sum = %v, want %v", sum.Big(), want)
	}
}
