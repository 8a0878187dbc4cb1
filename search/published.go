package search

import (
	"cmp"
	_ "embed"
	"fmt"
	"math/big"
	"strings"
)

//go:embed published.tsv
var oeisTerms string

// outsideCount is a count of all solutions that is not in the OEIS, and the public programs that gave it.
type outsideCount struct {
	all      string
	programs []string
}

const (
	pnqueens   = "github.com/peterallenwebb/pnqueens"
	colorSplit = "github.com/SergeyChere/colorsplit-nqueens"
)

var outsideCountsByN = map[int]outsideCount{
	28: {"2564269152506723832", []string{pnqueens, colorSplit}},
	29: {"28898919943828158328", []string{pnqueens}},
}

// sourcedCount is somebody else's answer to a problem.
type sourcedCount struct {
	count  *big.Int
	source string
}

// Published is the problem's known term, if it has one: it is in the OEIS, or two programs
// agree on it. It is there to check an answer; nothing in this package answers from it.
func Published(p Problem) (*big.Int, bool) {
	known, _ := lookUp(p)
	return known.count, known.count != nil
}

// PublishedSource says where the term of [Published] comes from, as in "OEIS A000170". It is empty if there is none.
func PublishedSource(p Problem) string {
	known, _ := lookUp(p)
	return known.source
}

// Reported is the count that one program alone has given for the problem, or that follows from
// such a count. It may be wrong, so a problem that has one is not [Published].
func Reported(p Problem) (count *big.Int, source string, ok bool) {
	_, reported := lookUp(p)
	return reported.count, reported.source, reported.count != nil
}

// lookUp fills in at most one of its results.
func lookUp(p Problem) (known, reported sourcedCount) {
	if len(p.Queens)+len(p.Blocked) > 0 {
		return sourcedCount{}, sourcedCount{}
	}
	kind := cmp.Or(p.Kind, All)
	if count := oeisTerm(kind, p.N); count != nil {
		return sourcedCount{count, "OEIS " + kind.Sequence()}, sourcedCount{}
	}
	outside, found := outsideCountsByN[p.N]
	if !found {
		return sourcedCount{}, sourcedCount{}
	}
	if len(outside.programs) > 1 {
		return outside.ofKind(kind, p.N), sourcedCount{}
	}
	return sourcedCount{}, outside.ofKind(kind, p.N)
}

func (c outsideCount) ofKind(kind Kind, n int) sourcedCount {
	all, _ := new(big.Int).SetString(c.all, 10)
	source := strings.Join(c.programs, " and ")
	derived := fmt.Sprintf("derived from Q(%d) of %s", n, source)
	switch kind {
	case All:
		return sourcedCount{all, source}
	case NonSquareRoot:
		return sourcedCount{all.Sub(all, oeisTerm(QuarterTurn, n)), derived}
	case Distinct:
		sum := symmetrySum(all, oeisTerm(HalfTurn, n), oeisTerm(QuarterTurn, n))
		return sourcedCount{sum.Div(sum, big.NewInt(symmetriesOfTheBoard)), derived}
	}
	return sourcedCount{}
}

// oeisTerm is nil if there is none.
func oeisTerm(kind Kind, n int) *big.Int {
	key := fmt.Sprintf("%s\t%d\t", kind.Sequence(), n)
	for line := range strings.Lines(oeisTerms) {
		if value, found := strings.CutPrefix(line, key); found {
			count, _ := new(big.Int).SetString(strings.TrimSpace(value), 10)
			return count
		}
	}
	return nil
}
