package pairing

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

type namedMatcher struct {
	name string
	make func() *matcher
}

// matchersHere lists those that this processor runs, slowest first.
func matchersHere() []namedMatcher {
	here := []namedMatcher{{"words", wordMatcher}}
	if vector.AVX2.Unavailable() == nil {
		here = append(here, namedMatcher{"avx2", avx2Matcher})
	}
	if vector.AVX512.Unavailable() == nil {
		here = append(here, namedMatcher{"avx512", avx512Matcher})
	}
	return here
}

func forEachMatcher(t *testing.T, test func(*testing.T, *matcher)) {
	for _, each := range matchersHere() {
		t.Run(each.name, func(t *testing.T) { test(t, each.make()) })
	}
}

func TestCountersAgreeOnEveryCore(t *testing.T) { forEachMatcher(t, testCountersAgreeOnEveryCore) }

func testCountersAgreeOnEveryCore(t *testing.T, m *matcher) {
	lists, plain := newLists(m), new(Plain)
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
	random, l := rand.New(rand.NewPCG(1, 2)), &lister{steps: new(wordSteps)}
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

func TestKeepAndSplitPickTheRightWordsOfAnyNumber(t *testing.T) {
	forEachMatcher(t, func(t *testing.T, m *matcher) {
		random := rand.New(rand.NewPCG(5, 6))
		for size := range 200 {
			// The words past the end would be picked, and must be neither read nor written.
			words, bit, adds := make([]uint64, size+40), uint64(1)<<(size%64), random.Uint64()
			kept, without, with := []uint64{7}, []uint64{}, []uint64{}
			for i := range size {
				words[i] = [3]uint64{random.Uint64(), random.Uint64() | bit, random.Uint64() &^ bit}[size%5%3]
				if words[i]&bit == 0 {
					kept, without = append(kept, words[i]|adds), append(without, words[i])
				} else {
					with = append(with, words[i])
				}
			}
			if got := m.Keep([]uint64{7}, words[:size], bit, adds); !slices.Equal(got, kept) {
				t.Fatalf("of %d words it keeps %x, not %x", size, got, kept)
			}
			gotWithout, gotWith := m.Split(words[:size], nil, bit)
			if !slices.Equal(gotWithout, without) || !slices.Equal(gotWith, with) || slices.Max(words[size:]) != 0 {
				t.Fatalf("%d words are split into %x and %x", size, gotWithout, gotWith)
			}
		}
		if got := m.Keep(nil, nil, 1, 2); len(got) > 0 {
			t.Errorf("of no words it keeps %x", got)
		}
	})
}

func TestClashesAreCountedHoweverManyBitsAreShared(t *testing.T) {
	forEachMatcher(t, func(t *testing.T, m *matcher) {
		random := rand.New(rand.NewPCG(7, 8))
		for allowed := ^uint64(groupMask); allowed != 0; allowed &^= 1 << random.IntN(64) {
			a, b := sparseWords(random, 1+random.IntN(m.block), allowed), sparseWords(random, 70, ^uint64(0))
			if got, want := m.Clashes(a, b), len(a)*len(b)-int(disjointPairs(a, b)); got != want {
				t.Fatalf("with the bits %x there are %d clashes, not %d", allowed, got, want)
			}
		}
	})
}

func sparseWords(random *rand.Rand, count int, allowed uint64) []uint64 {
	list := make([]uint64, count)
	for i := range list {
		list[i] = random.Uint64() & random.Uint64() & random.Uint64() & allowed
	}
	return list
}

func disjointPairs(a, b []uint64) (count uint64) {
	for _, x := range a {
		for _, y := range b {
			if x&y == 0 {
				count++
			}
		}
	}
	return count
}

func TestMatcherCountsDisjointWords(t *testing.T) { forEachMatcher(t, testMatcherCountsDisjointWords) }

func testMatcherCountsDisjointWords(t *testing.T, m *matcher) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, sizes := range [][2]int{{0, 5}, {1, 1}, {63, 65}, {m.block, 300}, {m.block + 1, 700}, {700, 9}, {2500, 3 * m.worthDividing}} {
		a, b := sparseWords(random, sizes[0], ^uint64(groupMask)), sparseWords(random, sizes[1], ^uint64(0))
		want := disjointPairs(a, b)
		if got := m.disjoint(a, b, 0); got != want {
			t.Errorf("lists of %v words have %d disjoint pairs, not %d", sizes, got, want)
		}
	}
}
