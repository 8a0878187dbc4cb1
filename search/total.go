package search

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
)

// CheckOutcome says how a check on a total came out.
type CheckOutcome string

// The outcomes.
const (
	CheckPassed        CheckOutcome = "passed"
	CheckFailed        CheckOutcome = "failed"
	CheckNotApplicable CheckOutcome = "not-applicable"
)

// TotalCheck is the result of a check that needs only a problem and its total.
type TotalCheck struct {
	Outcome CheckOutcome `json:"outcome"`
	// Reason is a clause for people: what holds, what is wrong, or why nothing was checked.
	Reason string `json:"reason"`
}

const symmetriesOfTheBoard = 8

// symmetrySum is 8 times the number of distinct solutions, by Burnside's lemma. Above n=1, no solution is its own reflection.
func symmetrySum(all, halfTurn, quarterTurn *big.Int) *big.Int {
	sum := new(big.Int).Lsh(quarterTurn, 1)
	return sum.Add(sum, halfTurn).Add(sum, all)
}

// CheckTotal checks that all + half-turn + 2 x quarter-turn is a multiple of 8. It applies
// to an empty board for which the total gives one of those, and the other two are [Published].
func CheckTotal(p Problem, total *big.Int) TotalCheck {
	kind := cmp.Or(p.Kind, All)
	switch {
	case len(p.Queens)+len(p.Blocked) > 0:
		return TotalCheck{CheckNotApplicable, "the board is not empty"}
	case p.N == 1:
		return TotalCheck{CheckNotApplicable, "the one solution of n=1 is its own reflection"}
	case kind == Distinct:
		return TotalCheck{CheckNotApplicable, "a count of distinct solutions is already that sum divided by 8"}
	}
	counts := map[Kind]*big.Int{kind: total}
	if kind == NonSquareRoot {
		if quarterTurn, known := Published(Problem{N: p.N, Kind: QuarterTurn}); known {
			counts[All] = new(big.Int).Add(total, quarterTurn)
		}
	}
	for _, other := range []Kind{All, HalfTurn, QuarterTurn} {
		if counts[other] != nil {
			continue
		}
		count, known := Published(Problem{N: p.N, Kind: other})
		if !known {
			return TotalCheck{CheckNotApplicable, fmt.Sprintf("the count of %s solutions is not known for n=%d", other, p.N)}
		}
		counts[other] = count
	}
	sum := symmetrySum(counts[All], counts[HalfTurn], counts[QuarterTurn])
	if new(big.Int).Mod(sum, big.NewInt(symmetriesOfTheBoard)).Sign() != 0 {
		return TotalCheck{CheckFailed, fmt.Sprintf("all + half-turn + 2 x quarter-turn must be a multiple of 8, and %v + %v + 2 x %v is not",
			counts[All], counts[HalfTurn], counts[QuarterTurn])}
	}
	return TotalCheck{CheckPassed, "all + half-turn + 2 x quarter-turn is a multiple of 8"}
}

// magnitudeMargin is the factor by which a total may differ from its estimate.
const magnitudeMargin = 2

// CheckMagnitude checks that a total is within a factor of 2 of an estimate, which is itself good to
// a few percent. It applies to an empty board that is not [Published]. The estimate takes about a second of
// one core, shares no code with any method, and is the same every time.
func CheckMagnitude(ctx context.Context, p Problem, total *big.Int) (TotalCheck, error) {
	p, err := p.Normalize()
	if err != nil {
		return TotalCheck{}, err
	}
	if len(p.Queens)+len(p.Blocked) > 0 {
		return TotalCheck{CheckNotApplicable, "the board is not empty"}, nil
	}
	if _, known := Published(p); known {
		return TotalCheck{CheckNotApplicable, "the exact value is published"}, nil
	}
	estimate, err := roughTotal(ctx, p, magnitudeSeed)
	if err != nil {
		return TotalCheck{}, err
	}
	if count, _ := total.Float64(); count < estimate/magnitudeMargin || count > estimate*magnitudeMargin {
		return TotalCheck{CheckFailed, fmt.Sprintf("the total %v is not within a factor of %d of the estimate %.2g", total, magnitudeMargin, estimate)}, nil
	}
	return TotalCheck{CheckPassed, fmt.Sprintf("the total is within a factor of %d of the estimate %.2g", magnitudeMargin, estimate)}, nil
}
