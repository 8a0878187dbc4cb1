package board

import "math/big"

// Positions returns the number of ways to fill a board of size rows with 12 kinds of chessmen
// or empty squares, and how many of those have exactly one king of each colour.
func Positions(size int) (all, withKings *big.Int) {
	squares := int64(size) * int64(size)
	all = new(big.Int).Exp(big.NewInt(13), big.NewInt(squares), nil)
	withKings = new(big.Int).Exp(big.NewInt(11), big.NewInt(max(squares-2, 0)), nil)
	return all, withKings.Mul(withKings, big.NewInt(squares*(squares-1)))
}
