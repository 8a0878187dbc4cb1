package tight

import "math/bits"

// walk is the fast search. Every empty line of a node on its stack has at least two free cells.
type walk struct {
	*grid
	stop  <-chan struct{}
	reach reach
	stack [MaxN + 1]node
}

// count means nothing once the walk is stopped.
func (w *walk) count(s *node) uint64 {
	w.stack[0] = *s
	if !w.placeForced(&w.stack[0]) {
		return 0
	}
	w.reach.measure(&w.stack[0])
	return w.from(0)
}

func (w *walk) from(depth int) (solutions uint64) {
	s, child := &w.stack[depth], &w.stack[depth+1]
	if s.solved() {
		return 1
	}
	if stopped(w.stop) {
		return 0
	}
	l := w.choose(s)
	for free := s.freeIn(l); free != 0; free &= free - 1 {
		*child = *s
		if row, col := l.cell(bits.TrailingZeros64(free)); w.settle(child, row, col) {
			solutions += w.from(depth + 1)
		}
	}
	return solutions
}

// choose picks, among the tightest lines, the one whose cells reach the most other lines.
// On the hardest boards that halves the tree.
func (w *walk) choose(s *node) (best line) {
	pairs := s.linesOfTwo()
	tied := pairs
	if tied[rows]|tied[cols] == 0 {
		tied = s.tightestLines()
	}
	most := 0.0
	for direction, lines := range tied {
		for ; lines != 0; lines &= lines - 1 {
			l, score := line{direction, bits.TrailingZeros64(lines)}, 1.0
			for free := s.freeIn(l); free != 0; free &= free - 1 {
				row, col := l.cell(bits.TrailingZeros64(free))
				reach := &w.reach[row][col]
				score *= float64(1 + common(reach, s.empty) + common(reach, pairs))
			}
			if score > most {
				best, most = l, score
			}
		}
	}
	return best
}

func common(a *[2]uint64, b [2]uint64) int {
	return bits.OnesCount64(a[rows]&b[rows]) + bits.OnesCount64(a[cols]&b[cols])
}

func (s *node) linesOfTwo() (lines [2]uint64) {
	for direction := range lines {
		var found uint64
		for rest := s.empty[direction]; rest != 0; rest &= rest - 1 {
			free := s.free[direction][bits.TrailingZeros64(rest)%MaxN]
			free &= free - 1
			found |= lowestIf(rest, free&(free-1) == 0)
		}
		lines[direction] = found
	}
	return lines
}

func (s *node) tightestLines() (lines [2]uint64) {
	_, choices := s.tightest()
	for direction := range lines {
		for rest := s.empty[direction]; rest != 0; rest &= rest - 1 {
			lines[direction] |= lowestIf(rest, bits.OnesCount64(s.free[direction][bits.TrailingZeros64(rest)]) == choices)
		}
	}
	return lines
}

// settle places a queen, its images, and then each queen that is forced. It fails as soon as a line has no free cell.
func (w *walk) settle(s *node, row, col int) bool {
	var forcedRows, forcedCols uint64
	for {
		s.empty[rows] &^= 1 << (uint(row) % MaxN)
		s.empty[cols] &^= 1 << (uint(col) % MaxN)
		s.queens[uint(row)%MaxN] = uint8(col)
		reach := &w.reach[uint(row)%MaxN][uint(col)%MaxN]
		forced, alive := strikeSome(&s.free[rows], reach[rows]&s.empty[rows], row, col)
		if !alive {
			return false
		}
		forcedRows = (forcedRows | forced) & s.empty[rows]
		if forced, alive = strikeSome(&s.free[cols], reach[cols]&s.empty[cols], col, row); !alive {
			return false
		}
		forcedCols = (forcedCols | forced) & s.empty[cols]
		switch row, col = w.turned(row, col); {
		case s.empty[rows]>>(uint(row)%MaxN)&1 == 1: // the orbit goes on
		case forcedRows != 0:
			row = bits.TrailingZeros64(forcedRows)
			col = bits.TrailingZeros64(s.free[rows][row%MaxN])
		case forcedCols != 0:
			col = bits.TrailingZeros64(forcedCols)
			row = bits.TrailingZeros64(s.free[cols][col%MaxN])
		default:
			return true
		}
	}
}

// strikeSome takes what a queen attacks out of some lines, and gives those that have one cell left.
func strikeSome(free *[MaxN]uint64, lines uint64, index, along int) (forced uint64, alive bool) {
	beam := &beams[uint(along)%MaxN]
	for ; lines != 0; lines &= lines - 1 {
		other := bits.TrailingZeros64(lines) % MaxN
		left := free[other] &^ beam[uint(max(other-index, index-other))%MaxN]
		if left == 0 {
			return 0, false
		}
		free[other] = left
		forced |= lowestIf(lines, left&(left-1) == 0)
	}
	return forced, true
}
