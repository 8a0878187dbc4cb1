// Package tile cuts the parity method's states into tiles, and weighs them by symmetry. It holds
// all that a plan version fixes, and what can be said of a tile without searching it.
package tile

// Tile is the work that a kernel is given at once: the units (Ce, Re, Ro) of one
// Ce, a block of Re and a block of Ro, each summed over the sets Co.
type Tile struct {
	Board                      *Board
	Rule                       Symmetry
	EvenCols                   Set
	EvenRows, OddRows, OddCols []Set
}

// Own gives the tile with a colour's lines in place of black's.
func (t Tile) Own(shade int) Tile {
	if b := t.Board; shade == White {
		t.EvenCols, t.OddCols = b.Complement(Even, t.EvenCols), b.Complements(Odd, t.OddCols)
		t.EvenRows, t.OddRows = b.Complements(Even, t.EvenRows), b.Complements(Odd, t.OddRows)
	}
	return t
}

// Units is the number of pairs of Re and Ro.
func (t Tile) Units() int { return len(t.EvenRows) * len(t.OddRows) }

// Halves cuts a tile across its longer side. Black shares its search along Ro and
// white along Re, so a square is cut where the cheaper colour loses by it.
func (t Tile) Halves() [2]Tile {
	first, second := t, t
	if re, ro := len(t.EvenRows), len(t.OddRows); re > ro || re == ro && t.tilt() > 0 {
		first.EvenRows, second.EvenRows = t.EvenRows[:re/2], t.EvenRows[re/2:]
	} else {
		first.OddRows, second.OddRows = t.OddRows[:ro/2], t.OddRows[ro/2:]
	}
	return [2]Tile{first, second}
}

// Stopper is closed when a count is no longer wanted. A kernel may then return early, with a meaningless number.
type Stopper <-chan struct{}

func (s Stopper) Stopped() bool {
	select {
	case <-s:
		return true
	default:
		return false
	}
}

// RowsBetweenStops is the most rows that a search fills without looking for a stop. They take well under a millisecond.
const RowsBetweenStops = 8
