package main

import (
	"iter"
	"math/bits"
)

// A ring has n lines. Its methods take half sets.
type ring int

// lines is those of a half set, when each line x has moved to x*sign + shift.
func (n ring) lines(s set, parity, sign, shift int) (lines set) {
	for k := range int(n) / 2 {
		lines |= s >> k & 1 << (((2*k+parity)*sign + shift + 2*int(n)) % int(n))
	}
	return lines
}

func (n ring) leastImage(s set) set {
	m, least := int(n)/2, s
	for _, image := range [2]set{s, bits.Reverse64(s) >> (64 - m)} {
		for turn := range m {
			least = min(least, (image<<turn|image>>(m-turn))&(1<<m-1))
		}
	}
	return least
}

func (n ring) cuts(s set, parity int) (cuts []int) {
	own, period := n.lines(s, parity, 1, 0), 1
	for n.lines(s, parity, 1, 2*period) != own {
		period++
	}
	first, last := parity-1, parity+2*period-2
	for axis := int(n) - 1; axis >= 0; axis-- {
		if n.lines(s, parity, -1, 2*axis) == own {
			first, last = axis+1, axis+period
		}
	}
	for cut := first; cut <= last; cut++ {
		cuts = append(cuts, cut)
	}
	return cuts
}

func (n ring) bands(ce set, least int) (bands [][]int) {
	var band []int
	cuts, inCe := n.cuts(ce, 0), n.lines(ce, 0, 1, 0)
	for i, j := range cuts {
		line := (j + int(n)) % int(n)
		if band = append(band, j); i == len(cuts)-1 || len(band) >= least && line%2 == 0 && inCe>>line&1 == 0 {
			bands, band = append(bands, band), nil
		}
	}
	return bands
}

// A rolledTile has its weight for any Re, Ro and Co, which is 0 if that Co is not kept.
type rolledTile struct {
	ce       set
	res, ros []set
	band     []int
	weight   func(re, ro, co set) uint64
}

func (p part) rolledTiles(n ring, size int) iter.Seq[rolledTile] {
	m := int(n) / 2
	all, least, key := set(1)<<m-1, make([]set, 1<<m), make([]set, 1<<m)
	for s := range all + 1 {
		least[s] = n.leastImage(s)
		key[s] = pick(2*bits.OnesCount64(s) == m, min(least[s], n.leastImage(all^s)), least[s])
	}
	return func(yield func(rolledTile) bool) {
		for a := range m/2 + 1 {
			ofSize, surplus, w := sets(m, a), m-2*a, 1
			for 4*(2*w)*(2*w) <= size>>(4*surplus) {
				w *= 2
			}
			for _, ce := range filter(ofSize, func(s set) bool { return key[s] == s }) {
				kept := func(s set) bool { return pick(p.Pass == 0, key[s] >= ce, key[s] <= ce) }
				weight := func(re, ro, co set) uint64 {
					return pick(kept(co), f(least[all^ce] == ce)*f(key[co] == ce)*f(key[re] == ce || key[ro] == ce), 0)
				}
				keptSets, bands := filter(ofSize, kept), n.bands(ce, pick(surplus >= 4, 2, 6))
				roBlocks := blocks(filter(keptSets, func(s set) bool { return least[s] == s }), w)
				for _, res := range blocks(keptSets, size/w) {
					for _, ros := range roBlocks {
						for _, band := range bands {
							yield(rolledTile{ce, res, ros, band, weight})
						}
					}
				}
			}
		}
	}
}

func blocks(all []set, most int) (blocks [][]set) {
	count := (len(all) + most - 1) / most
	for b := range count {
		blocks = append(blocks, all[b*len(all)/count:(b+1)*len(all)/count])
	}
	return blocks
}

func (p part) rolled(n int, chunk uint64) iter.Seq[piece] {
	size := pick(n <= 28, 4096, pick(n == 30, 1024, 512))
	for ; size > 1; size /= 2 {
		tiles := 0
		for range p.rolledTiles(ring(n), size) {
			tiles++
		}
		if tiles >= int(p.Chunks) {
			break
		}
	}
	return func(yield func(piece) bool) {
		var number uint64
		for t := range p.rolledTiles(ring(n), size) {
			for k := 0; number%uint64(p.Chunks) == chunk && k < len(t.res)*len(t.ros); k++ {
				re, ro := t.res[k/len(t.ros)], t.ros[k%len(t.ros)]
				for _, i := range ring(n).cuts(ro, 1) {
					for _, j := range t.band {
						yield(func() uint64 { return t.atCuts(ring(n), re, ro, i, j) })
					}
				}
			}
			number++
		}
	}
}

// atCuts counts on the board itself, where the state's queens are the white ones if i + j is odd.
func (t rolledTile) atCuts(n ring, re, ro set, i, j int) uint64 {
	var odd list
	for k := range int(n) / 2 {
		odd = append(odd, (2*k+1-j+2*int(n))%int(n))
	}
	swap, even := pick((i+j)%2 == 0, 0, set(1)<<n-1), n.lines(^set(0), 0, 1, -j)
	rows := n.lines(re, 0, 1, -i) | n.lines(ro, 1, 1, -i)
	return square(int(n)).solutions(rows^swap, even, (n.lines(t.ce, 0, 1, -j)^swap)&even, func(columns set) uint64 {
		return t.weight(re, ro, odd.set(columns^swap))
	})
}
