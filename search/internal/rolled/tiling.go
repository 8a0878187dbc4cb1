package rolled

import (
	"slices"
	"sort"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// mostUnits is the size of a tile, unless more are wanted than that gives. Each doubling
// saves about a tenth of the time, and these keep a tile to some minutes of one core.
func mostUnits(n int) int {
	switch {
	case n <= 28:
		return 4096
	case n == 30:
		return 1024
	}
	return 512
}

// leastBand is shorter where white is so crowded that a unit costs several times as much.
func leastBand(surplus int) int {
	if surplus >= 4 {
		return 2
	}
	return 6
}

// aspect is how many Re a tile should have at least, for each Ro. Black shares its search along Ro
// and white along Re, so the more queens white has, the longer and thinner a tile is.
func aspect(surplus int) int { return 4 << (4 * min(surplus, 3)) }

// tiling numbers the tiles by the size of Ce, then by Ce, by block of Re, by block of Ro and by band.
type tiling struct {
	*ring
	secondPass bool
	units      int // the most in a tile
	// By size: all sets, and those that are the least of their turns and reflections.
	sets, leastSets [][]half
	strips          []strip
	tiles           int64
}

// strip is the tiles of one Ce.
type strip struct {
	evenCols          half
	evenRows, oddRows int // how many are kept
	bands             []span
	firstTile         int64
}

// newTiling halves the tiles until there are as many as wanted.
func newTiling(n int, secondPass bool, units int, wanted int64) *tiling {
	t := &tiling{ring: newRing(n), secondPass: secondPass, units: units, sets: make([][]half, n/4+1), leastSets: make([][]half, n/4+1)}
	withKey := make([]struct{ sets, leastSets int }, len(t.least))
	for number, least := range t.least {
		if s := half(number); 4*s.size() <= n {
			t.sets[s.size()] = append(t.sets[s.size()], s)
			if withKey[t.key(s)].sets++; s == least {
				t.leastSets[s.size()] = append(t.leastSets[s.size()], s)
				withKey[t.key(s)].leastSets++
			}
		}
	}
	for _, sets := range t.leastSets {
		keys := slices.DeleteFunc(slices.Clone(sets), func(s half) bool { return t.key(s) != s })
		for _, evenCols := range keys {
			s := strip{evenCols: evenCols, bands: t.bands(evenCols, t.cuts(evenCols, tile.Even), leastBand(t.surplus(evenCols)))}
			for _, key := range keys {
				if t.keeps(evenCols, key) {
					s.evenRows, s.oddRows = s.evenRows+withKey[key].sets, s.oddRows+withKey[key].leastSets
				}
			}
			t.strips = append(t.strips, s)
		}
	}
	for t.number(); t.tiles < wanted && t.units > 1; t.number() {
		t.units /= 2
	}
	return t
}

// keeps reports whether the sets with a key are counted together with a Ce.
func (t *tiling) keeps(evenCols, key half) bool {
	return key == evenCols || key < evenCols == t.secondPass
}

func (t *tiling) number() {
	t.tiles = 0
	for i, s := range t.strips {
		evenBlocks, oddBlocks := t.blocks(s)
		t.strips[i].firstTile = t.tiles
		t.tiles += int64(evenBlocks) * int64(oddBlocks) * int64(len(s.bands))
	}
}

// blocks is how many a strip's Re are cut into, and how many its Ro.
func (t *tiling) blocks(s strip) (even, odd int) {
	oddSide := 1
	for 4*oddSide*oddSide*aspect(t.surplus(s.evenCols)) <= t.units {
		oddSide *= 2
	}
	evenSide := t.units / oddSide
	return (s.evenRows + evenSide - 1) / evenSide, (s.oddRows + oddSide - 1) / oddSide
}

// whole is all of a strip's states, with no band yet.
func (t *tiling) whole(s strip) piece {
	kept := func(bySize [][]half) []half {
		return slices.DeleteFunc(slices.Clone(bySize[s.evenCols.size()]), func(set half) bool { return !t.keeps(s.evenCols, t.key(set)) })
	}
	sets := kept(t.sets)
	return piece{ring: t.ring, evenCols: s.evenCols, evenRows: sets, oddRows: kept(t.leastSets), oddCols: sets}
}

func (t *tiling) tile(number int64) piece {
	s := t.strips[sort.Search(len(t.strips), func(i int) bool { return t.strips[i].firstTile > number })-1]
	block := func(sets []half, index, blocks int) []half {
		return sets[index*len(sets)/blocks : (index+1)*len(sets)/blocks]
	}
	p, place := t.whole(s), int(number-s.firstTile)
	evenBlocks, oddBlocks := t.blocks(s)
	p.band, place = s.bands[place%len(s.bands)], place/len(s.bands)
	p.evenRows, p.oddRows = block(p.evenRows, place/oddBlocks, evenBlocks), block(p.oddRows, place%oddBlocks, oddBlocks)
	return p
}
