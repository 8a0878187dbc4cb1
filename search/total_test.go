package search

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/board"
)

func TestCheckTotalPassesOthersCountsAndCatchesAnyErrorModulo8(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, kind := range []Kind{All, NonSquareRoot} {
		for n := 2; n <= 29; n++ {
			problem := Problem{N: n, Kind: kind}
			total, known := Published(problem)
			if !known {
				total, _, _ = Reported(problem)
			}
			base := 8 * random.Int64N(1<<40)
			for offset := range int64(8) {
				want := CheckFailed
				if offset == 0 {
					want = CheckPassed
				}
				if got := CheckTotal(problem, new(big.Int).Add(total, big.NewInt(base+offset))); got.Outcome != want {
					t.Errorf("%s, off by %d: %+v", problem, base+offset, got)
				}
			}
		}
	}
}

func TestCheckTotalSaysWhy(t *testing.T) {
	for _, c := range []struct {
		problem Problem
		total   int64
		want    CheckOutcome
		reason  string
	}{
		{Problem{N: 30}, 7, CheckFailed, "7 + 14589438024 + 2 x 0 is not"},
		{Problem{N: 30}, 8, CheckPassed, "multiple of 8"},
		{Problem{N: 8, Kind: HalfTurn}, 4, CheckPassed, "multiple of 8"},
		{Problem{N: 5, Kind: QuarterTurn}, 4, CheckFailed, "10 + 2 + 2 x 4"},
		{Problem{N: 1}, 1, CheckNotApplicable, "n=1"},
		{Problem{N: 30, Kind: Distinct}, 7, CheckNotApplicable, "distinct"},
		{Problem{N: 41, Kind: HalfTurn}, 7, CheckNotApplicable, "all solutions is not known"},
		{Problem{N: 8, Queens: []board.Cell{{}}}, 7, CheckNotApplicable, "not empty"},
	} {
		if got := CheckTotal(c.problem, big.NewInt(c.total)); got.Outcome != c.want || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s with %d: %+v; want %s and %q", c.problem, c.total, got, c.want, c.reason)
		}
	}
}

func TestRoughTotalsAreFarInsideTheMargin(t *testing.T) {
	problems := []Problem{{N: 9}, {N: 28}, {N: 69, Kind: QuarterTurn}}
	if !testing.Short() {
		problems = append(problems, Problem{N: 27, Kind: Distinct}, Problem{N: 26, Kind: NonSquareRoot},
			Problem{N: 39, Kind: HalfTurn}, Problem{N: 40, Kind: HalfTurn}, Problem{N: 64, Kind: QuarterTurn})
	}
	for _, problem := range problems {
		published, _ := Published(problem)
		want, _ := published.Float64()
		if got, err := roughTotal(t.Context(), problem, magnitudeSeed); err != nil || math.Abs(got/want-1) > 0.1 {
			t.Errorf("%s: estimated %g, %v; want %g within a tenth", problem, got, err, want)
		}
	}
}

func TestCheckMagnitude(t *testing.T) {
	reported, _, _ := Reported(Problem{N: 29})
	for _, c := range []struct {
		problem Problem
		total   *big.Int
		want    CheckOutcome
	}{
		{Problem{N: 29}, reported, CheckPassed},
		{Problem{N: 29}, new(big.Int).Lsh(reported, 2), CheckFailed},
		{Problem{N: 30}, big.NewInt(8), CheckFailed},
		{Problem{N: 28}, big.NewInt(8), CheckNotApplicable},
		{Problem{N: 30, Blocked: []board.Cell{{}}}, big.NewInt(8), CheckNotApplicable},
	} {
		if got, err := CheckMagnitude(t.Context(), c.problem, c.total); err != nil || got.Outcome != c.want {
			t.Errorf("%s with %v: %+v, %v; want %s", c.problem, c.total, got, err, c.want)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := CheckMagnitude(ended, Problem{N: 30}, reported); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context ended: %v", err)
	}
}

func TestTermsOutsideTheOEIS(t *testing.T) {
	for kind, want := range map[Kind]string{All: "2564269152506723832", Distinct: "320533644219711383", NonSquareRoot: "2564269152506690936"} {
		known, single := Problem{N: 28, Kind: kind}, Problem{N: 29, Kind: kind}
		if got, _ := Published(known); got.String() != want || !strings.Contains(PublishedSource(known), colorSplit) {
			t.Errorf("%s: %v from %q; want %s", known, got, PublishedSource(known), want)
		}
		if _, found := Published(single); found || PublishedSource(single) != "" {
			t.Errorf("%s passes for published", single)
		}
		if _, source, ok := Reported(single); !ok || !strings.HasSuffix(source, pnqueens) {
			t.Errorf("%s is reported by %q", single, source)
		}
	}
	for _, problem := range []Problem{{N: 8}, {N: 28}, {N: 30}, {N: 29, Kind: HalfTurn}, {N: 29, Queens: []board.Cell{{}}}} {
		if count, _, ok := Reported(problem); ok {
			t.Errorf("%s has the reported count %v", problem, count)
		}
	}
	if got := PublishedSource(Problem{N: 28, Kind: HalfTurn}); got != "OEIS A032522" {
		t.Errorf("half-turn n=28 is from %q", got)
	}
}
