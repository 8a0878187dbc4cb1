package main

import (
	"iter"
	"math/bits"
)

// folded has the queens of a half-turn solution's upper rows. A queen's image takes
// the opposite diagonals, and would attack it on a long one.
func folded(n int) grid {
	return grid{n, n / 2, func(r, c int) (move, bool) {
		return move{1 << min(c, n-1-c), 1 << max(r+c-n+1, n-1-r-c), 1 << max(r-c, c-r)}, r != c && r+c != n-1 && 2*c != n-1
	}}
}

func (p part) foldedOdd(n int) iter.Seq[sheet] {
	var lists [2]list
	for line := range n / 2 {
		lists[(n/2-line)%2] = append(lists[(n/2-line)%2], line)
	}
	even, odd := lists[0], lists[1]
	return func(yield func(sheet) bool) {
		for a := range len(even) + 1 {
			evens, odds := sets(len(even), a), sets(len(odd), a+n/2%2)
			for _, ce := range evens {
				yield(sheet{filter(evens, func(re set) bool { return !p.before(re, ce) }), odds, func(re, ro set) uint64 {
					return folded(n).solutions(even.lines(re)|odd.lines(ro), even.lines(^set(0)), even.lines(ce), func(set) uint64 { return f(re == ce) })
				}})
			}
		}
	}
}

// foldedEven has a sheet for each k and h, with the kept R in place of Re.
func (p part) foldedEven(n int) iter.Seq[sheet] {
	m := n / 2
	return func(yield func(sheet) bool) {
		for k := (m + 1) / 2; k <= m; k++ {
			key := func(s set) set { return pick(2*k == m, max(s, s^(1<<m-1)), s) }
			kept := filter(sets(m, k), func(r set) bool { return key(r) == r })
			for h := range set(1) << max(m-20, 0) {
				yield(sheet{kept, []set{0}, func(r, _ set) uint64 {
					return folded(n).solutions(r, ^set(1<<20-1), h<<20, func(c set) uint64 { return pick(p.before(key(c), r), 0, 2*f(key(c) == r)) })
				}})
			}
		}
	}
}

func (p part) cores(n int, chunk uint64) iter.Seq[piece] {
	k, pairs := n/4, n/8+pick(p.Pass == 0, 0, n/4%2*2-1)
	return func(yield func(piece) bool) {
		for number, core := range sets(k+pairs, 2*pairs) {
			if n%4 > 1 || uint64(number)%uint64(p.Chunks) != chunk {
				continue
			}
			// Each pair stands for two orbits, mirror images that take the same lines.
			yield(func() uint64 { return pairings(n, core, move{}) << k })
		}
	}
}

// pairings counts the ways to pair the distances that are not taken, with this core. A pair's queens take
// the diagonals at two distances from the centre. Even ones are kept in sums, and odd ones in differences.
func pairings(n int, core set, taken move) (count uint64) {
	free := (1<<(n/4*2) - 1) &^ taken.columns
	if free == 0 {
		return 1
	}
	i := bits.TrailingZeros64(free)
	partners := free & pick(core>>i&1 == 1, core, ^set(0)<<bits.Len64(core))
	for j := i + 1; partners>>j != 0; j++ {
		var diagonals [2]set
		for _, d := range [2]int{j - i, i + j + 1 + n%4} {
			diagonals[d%2] |= 1 << (d / 2)
		}
		if partners>>j&1 == 1 && diagonals[0]&taken.sums|diagonals[1]&taken.differences == 0 {
			count += pairings(n, core, move{taken.columns | 1<<i | 1<<j, taken.sums | diagonals[0], taken.differences | diagonals[1]})
		}
	}
	return count
}
