package rolled

import "github.com/nqueens/nqueens/search/internal/parity/tile"

// piece is a tile, or a part of one: the states of one Ce and some Re, Ro and Co, each
// at the row cuts of its Ro and a band of the column cuts.
type piece struct {
	*ring
	evenCols                   half
	evenRows, oddRows, oddCols []half
	band                       span
}

func (p piece) units() int { return len(p.evenRows) * len(p.oddRows) }

func (p piece) ties(s half) bool { return p.key(s) == p.evenCols }

// A state's weight is its unitWeight times its colWeight.
func (p piece) unitWeight(evenRows, oddRows half) uint64 {
	ownComplement := p.least[p.complement(p.evenCols)] == p.evenCols
	return tile.TwiceUnless(ownComplement) * tile.TwiceUnless(p.ties(evenRows) || p.ties(oddRows))
}

func (p piece) colWeight(oddCols half) uint64 { return tile.TwiceUnless(p.ties(oddCols)) }

// unit numbers the pairs of Re and Ro, from their places in the piece.
func (p piece) unit(even, odd int) int { return even*len(p.oddRows) + odd }

func (p piece) rowsOf(unit int) (evenRows, oddRows half) {
	return p.evenRows[unit/len(p.oddRows)], p.oddRows[unit%len(p.oddRows)]
}

// halves needs more than one unit.
func (p piece) halves() [2]piece {
	first, second := p, p
	if even, odd := len(p.evenRows), len(p.oddRows); even > odd*aspect(p.surplus(p.evenCols)) || odd == 1 {
		first.evenRows, second.evenRows = p.evenRows[:even/2], p.evenRows[even/2:]
	} else {
		first.oddRows, second.oddRows = p.oddRows[:odd/2], p.oddRows[odd/2:]
	}
	return [2]piece{first, second}
}

// boards is the number of its states' cuts, each of which is an ordinary state.
func (p piece) boards() (count uint64) {
	for _, oddRows := range p.oddRows {
		count += uint64(p.cuts(oddRows, tile.Odd).size())
	}
	return count * uint64(len(p.evenRows)*len(p.oddCols)*p.band.size())
}
