package pairing

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// forEachMatcher runs a test on those that run here.
func forEachMatcher(t *testing.T, test func(*testing.T, matcher)) {
	t.Run("words", func(t *testing.T) { test(t, wordMatcher()) })
	if hasAVX2 {
		t.Run("avx2", func(t *testing.T) { test(t, vectorMatcher()) })
	}
}

func TestCountersAgreeOnEveryCore(t *testing.T) { forEachMatcher(t, testCountersAgreeOnEveryCore) }

func testCountersAgreeOnEveryCore(t *testing.T, m matcher) {
	lists, plain := &Lists{matcher: m}, new(Plain)
	for n := 4; n <= 37; n++ {
		var totals [2]uint64
		for pass := range totals {
			split := NewSplit(n, pass == 1, 1)
			for number := range split.cores {
				got, want := lists.pairings(split, split.core(number), nil), plain.pairings(split, split.core(number), nil)
				if totals[pass] += got; got != want {
					t.Errorf("n=%d, pass %d: core %d has %d pairings, not %d", n, pass, number, got, want)
				}
			}
		}
		if totals[0] != totals[1] || (totals[0] > 0) != (n%4 < 2 && n/4 != 2) {
			t.Errorf("n=%d: the passes count %v", n, totals)
		}
	}
}

// Only the largest boards have sums past 63. A whole core of theirs is too much for Plain,
// so this pairs off a few distances, the greatest among them.
func TestListsHoldOnlyPeacefulPairingsOfTheGreatestDistances(t *testing.T) {
	const distances = MaxN / 4 * 2
	random, l := rand.New(rand.NewPCG(1, 2)), new(lister)
	for trial := range 400 {
		chosen := uint64(0b1111) << (distances - 4)
		for bits.OnesCount64(chosen) < 6+trial%3*2 {
			chosen |= 1 << random.IntN(distances)
		}
		leastSum, low := 1+trial%2, chosen&(1<<random.IntN(distances/2)-1)
		if 2*bits.OnesCount64(low) > bits.OnesCount64(chosen) {
			continue
		}
		if got, want := len(l.list(chosen, low, leastSum)), (&Plain{leastSum: leastSum}).pair(chosen, low, 0); uint64(got) != want {
			t.Errorf("the distances %b have %d pairings, not %d", chosen, got, want)
		}
	}
}

func TestPartitionKeepsEveryWord(t *testing.T) {
	forEachMatcher(t, func(t *testing.T, m matcher) {
		random := rand.New(rand.NewPCG(5, 6))
		for size := range 200 {
			words, bit := make([]uint64, size), uint(size%64)
			for i := range words {
				words[i] = [3]uint64{random.Uint64(), random.Uint64() | 1<<bit, random.Uint64() &^ (1 << bit)}[size%5%3]
			}
			before := slices.Sorted(slices.Values(words))
			without := m.Partition(words, bit)
			for i, word := range words {
				if (word>>bit&1 == 0) != (i < without) {
					t.Fatalf("of %d words, number %d is on the wrong side of %d", size, i, without)
				}
			}
			if slices.Sort(words); !slices.Equal(words, before) {
				t.Fatalf("%d words have changed", size)
			}
		}
	})
}

func TestMatcherCountsDisjointWords(t *testing.T) { forEachMatcher(t, testMatcherCountsDisjointWords) }

func testMatcherCountsDisjointWords(t *testing.T, m matcher) {
	random := rand.New(rand.NewPCG(3, 4))
	words := func(count int, allowed uint64) []uint64 {
		list := make([]uint64, count)
		for i := range list {
			list[i] = random.Uint64() & random.Uint64() & random.Uint64() & allowed
		}
		return list
	}
	for _, sizes := range [][2]int{{0, 5}, {1, 1}, {63, 65}, {simd.ClashBlock, 300}, {simd.ClashBlock + 1, 700}, {700, 9}, {2500, 3 * m.worthDividing}} {
		a, b, want := words(sizes[0], ^uint64(groupMask)), words(sizes[1], ^uint64(0)), uint64(0)
		for _, x := range a {
			for _, y := range b {
				if x&y == 0 {
					want++
				}
			}
		}
		if got := m.disjoint(a, b); got != want {
			t.Errorf("lists of %v words have %d disjoint pairs, not %d", sizes, got, want)
		}
	}
}
