package rolled

import (
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// half is some of a ring's even lines, or some of its odd ones. Bit i is for line 2i or 2i+1.
type half uint16

func (s half) size() int { return bits.OnesCount16(uint16(s)) }

// ring is a board's n rows, or its n columns, joined end to end.
type ring struct {
	n     int
	all   half
	least []half // by set: the least of its turns and reflections
}

func newRing(n int) *ring {
	r := &ring{n: n, all: 1<<(n/2) - 1, least: make([]half, 1<<(n/2))}
	for number := range r.least {
		s, least := half(number), r.all
		for range n / 2 {
			s, least = r.turned(s, 1), min(least, s, r.reversed(s))
		}
		r.least[number] = least
	}
	return r
}

func (r *ring) complement(s half) half { return s ^ r.all }

// surplus is how many more lines the complement has.
func (r *ring) surplus(s half) int { return r.n/2 - 2*s.size() }

// turned moves each bit up by some places, from 0 to n/2.
func (r *ring) turned(s half, places int) half { return (s<<places | s>>(r.n/2-places)) & r.all }

func (r *ring) reversed(s half) half { return half(bits.Reverse16(uint16(s)) >> (16 - r.n/2)) }

// key is the same for all the sets that a symmetry of the board can put in one another's place.
func (r *ring) key(s half) half {
	if r.surplus(s) == 0 {
		return min(r.least[s], r.least[r.complement(s)])
	}
	return r.least[s]
}

// has takes any line from -n on, and goes round the ring.
func (r *ring) has(s half, parity, line int) bool {
	line = (line + r.n) % r.n
	return line%2 == parity && s>>(line/2)&1 == 1
}

// span is the cuts from first to before end. The board of a cut begins with the line of that number.
type span struct{ first, end int }

func (s span) size() int { return s.end - s.first }

func (s span) overlap(other span) span { return span{max(s.first, other.first), min(s.end, other.end)} }

// cuts has one of each kind that a set's own turns and reflections cannot tell apart.
func (r *ring) cuts(s half, parity int) span {
	period := 1
	for r.turned(s, period) != s {
		period++
	}
	for axis := range period {
		if r.turned(r.reversed(s), (axis+1-parity)%(r.n/2)) == s { // line x goes to 2*axis - x
			return span{axis + 1, axis + 1 + period}
		}
	}
	// A least set lacks its last line. White owns it, so a cut just after it splits none of white's searches.
	return span{parity - 1, parity - 1 + 2*period}
}

// bands divides some column cuts, each band but the last having at least so many. A band ends just after one of
// white's even columns, where it splits a search of black's but none of white's, which cost more.
func (r *ring) bands(evenCols half, cuts span, least int) (bands []span) {
	for band := (span{cuts.first, cuts.first + 1}); band.end <= cuts.end; band.end++ {
		if band.end == cuts.end || band.size() >= least && r.has(r.complement(evenCols), tile.Even, band.end-1) {
			bands, band.first = append(bands, band), band.end
		}
	}
	return bands
}
