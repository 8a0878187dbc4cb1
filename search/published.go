package search

import (
	"cmp"
	_ "embed"
	"fmt"
	"math/big"
	"strings"
)

//go:embed published.tsv
var publishedTerms string

// Published is the problem's term in the OEIS, if it has one. It is there to
// check an answer; nothing in this package answers from it.
func Published(p Problem) (*big.Int, bool) {
	if !p.emptyBoard() {
		return nil, false
	}
	key := fmt.Sprintf("%s\t%d\t", cmp.Or(p.Kind, All).Sequence(), p.N)
	for line := range strings.Lines(publishedTerms) {
		if value, found := strings.CutPrefix(line, key); found {
			return new(big.Int).SetString(strings.TrimSpace(value), 10)
		}
	}
	return nil, false
}
