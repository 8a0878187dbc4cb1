package search

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/search/internal/pairing"
	"github.com/nqueens/nqueens/search/internal/parity"
	"github.com/nqueens/nqueens/search/internal/tight"
)

// MaxN is the largest board size for which every kind can be counted, by any method.
const MaxN = 32

// MaxTightN is the largest board size with fixed queens or blocked cells. Above MaxN, the method must be Tight.
const MaxTightN = tight.MaxN

// MaxN is the largest empty board for the kind.
func (k Kind) MaxN() int {
	switch k {
	case HalfTurn:
		return parity.MaxHalfTurnN
	case QuarterTurn:
		return pairing.MaxN
	}
	return MaxN
}

// Problem says what to count.
type Problem struct {
	N       int          `json:"n"`
	Kind    Kind         `json:"kind"`              // All if empty
	Queens  []board.Cell `json:"queens,omitempty"`  // every solution has a queen on these
	Blocked []board.Cell `json:"blocked,omitempty"` // no solution has a queen on these
}

// Normalize checks the problem and returns its one canonical form, with the kind
// filled in and the cells sorted.
func (p Problem) Normalize() (Problem, error) {
	var err error
	if p.Kind, err = ParseKind(string(cmp.Or(p.Kind, All))); err != nil {
		return Problem{}, err
	}
	if p.emptyBoard() && (p.N < 1 || p.N > p.Kind.MaxN()) {
		return Problem{}, fmt.Errorf("n must be from 1 to %d, not %d, for kind %s", p.Kind.MaxN(), p.N, p.Kind)
	}
	if !p.emptyBoard() && (p.N < 1 || p.N > MaxTightN) {
		return Problem{}, fmt.Errorf("n must be from 1 to %d, not %d, with fixed queens or blocked cells", MaxTightN, p.N)
	}
	if p.Kind == Distinct && !p.emptyBoard() {
		return Problem{}, errors.New("kind distinct cannot have fixed queens or blocked cells: " +
			"it identifies turned and mirrored solutions, and turning the board moves those cells")
	}
	if p.Queens, err = p.sorted("fixed queen", p.Queens); err != nil {
		return Problem{}, err
	}
	if p.Blocked, err = p.sorted("blocked cell", p.Blocked); err != nil {
		return Problem{}, err
	}
	for _, queen := range p.Queens {
		if slices.Contains(p.Blocked, queen) {
			return Problem{}, fmt.Errorf("cell %s is both a fixed queen and blocked", p.name(queen))
		}
	}
	for attack := range (board.Placement{Size: p.N, Cells: p.Queens}).Attacks() {
		return Problem{}, fmt.Errorf("fixed queens %s and %s attack each other", p.name(attack.A), p.name(attack.B))
	}
	return p, nil
}

func (p Problem) sorted(what string, cells []board.Cell) ([]board.Cell, error) {
	cells = slices.SortedFunc(slices.Values(cells), func(a, b board.Cell) int {
		return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Col, b.Col))
	})
	for i, cell := range cells {
		if min(cell.Row, cell.Col) < 0 || max(cell.Row, cell.Col) >= p.N {
			return nil, fmt.Errorf("%s (%d,%d) is off the %dx%d board", what, cell.Row, cell.Col, p.N, p.N)
		}
		if i > 0 && cell == cells[i-1] {
			return nil, fmt.Errorf("%s %s is given twice", what, p.name(cell))
		}
	}
	return cells, nil
}

func (p Problem) name(cell board.Cell) string { return fmt.Sprintf("(%d,%d)", cell.Row, cell.Col) }

func (p Problem) emptyBoard() bool { return len(p.Queens) == 0 && len(p.Blocked) == 0 }

// openCells gives, for each row, the set of columns where a queen may stand. A
// fixed queen closes all that it attacks, so it is the one choice in its row.
func (p Problem) openCells() []uint64 {
	open := make([]uint64, p.N)
	for row := range open {
		open[row] = ^uint64(0) >> (64 - p.N)
		for _, queen := range p.Queens {
			column, distance := uint64(1)<<queen.Col, max(row-queen.Row, queen.Row-row)
			if distance == 0 {
				open[row] &= column
			} else {
				open[row] &^= column | column<<distance | column>>distance
			}
		}
	}
	for _, cell := range p.Blocked {
		open[cell.Row] &^= 1 << cell.Col
	}
	return open
}

// String is a short description, such as "n=8 half-turn, 1 queen fixed".
func (p Problem) String() string {
	text := fmt.Sprintf("n=%d", p.N)
	if p.Kind != All && p.Kind != "" {
		text += " " + string(p.Kind)
	}
	return text + clause(len(p.Queens), "queen", "fixed") + clause(len(p.Blocked), "cell", "blocked")
}

func clause(count int, noun, state string) string {
	switch count {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(", 1 %s %s", noun, state)
	}
	return fmt.Sprintf(", %d %ss %s", count, noun, state)
}
