package parity

import "github.com/nqueens/nqueens/search/internal/method"

// Needs gives the whole board to cards. Its memory is rounded up from measured peaks.
func (s Split) Needs() method.Needs {
	if s.Board.Folded {
		return method.Needs{Megabytes: foldedMegabytes(s.Board.N)}
	}
	return method.Needs{Cards: true, Megabytes: wholeMegabytes(s.Board.N)}
}

func wholeMegabytes(n int) int64 {
	switch {
	case n < 18:
		return 16
	case n < 23:
		return 50
	case n < 26:
		return 150
	case n < 31:
		return 200
	}
	return 300
}

func foldedMegabytes(n int) int64 {
	switch {
	case n < 32:
		return 16
	case n < 38 || n%2 == 1:
		return 200
	case n < 42:
		return 700
	}
	return 1100
}
