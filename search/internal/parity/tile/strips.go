package tile

import "sort"

// strips numbers tiles by the size of Ce, then by Ce, then by block of Re and block of Ro.
type strips struct {
	board  *Board
	rule   Symmetry
	bySize [MaxLines + 1]choices
	side   int
	list   []strip
}

// strip is the tiles of one Ce.
type strip struct {
	evenCols  Set
	firstTile int64
}

func (s *strips) cut(side int) (total int64) {
	s.side, s.list = side, s.list[:0]
	for _, all := range s.bySize {
		for _, evenCols := range all.evenCols {
			kept := s.rule.narrow(all, evenCols)
			if tiles := s.blocks(kept.evenRows) * s.blocks(kept.oddRows); tiles > 0 && len(kept.oddCols) > 0 {
				s.list = append(s.list, strip{evenCols, total})
				total += tiles
			}
		}
	}
	return total
}

func (s *strips) blocks(sets []Set) int64 { return int64((len(sets) + s.side - 1) / s.side) }

func (s *strips) block(sets []Set, index int64) []Set {
	sets = sets[int(index)*s.side:]
	return sets[:min(s.side, len(sets))]
}

func (s *strips) tile(number int64) Tile {
	strip := s.list[sort.Search(len(s.list), func(i int) bool { return s.list[i].firstTile > number })-1]
	kept := s.rule.narrow(s.bySize[strip.evenCols.Size()], strip.evenCols)
	number -= strip.firstTile
	across := s.blocks(kept.oddRows)
	return Tile{
		Board: s.board, Rule: s.rule, EvenCols: strip.evenCols, OddCols: kept.oddCols,
		EvenRows: s.block(kept.evenRows, number/across), OddRows: s.block(kept.oddRows, number%across),
	}
}
