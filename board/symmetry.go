package board

// Symmetry is the smallest turn of the board that leaves a placement unchanged.
// Reflections are left out: none fixes a solution with more than one queen.
type Symmetry string

// The symmetry classes of solutions.
const (
	Asymmetric  Symmetry = "none"
	HalfTurn    Symmetry = "half-turn"
	QuarterTurn Symmetry = "quarter-turn"
)

// Symmetry returns the placement's class.
func (p Placement) Symmetry() Symmetry {
	queens := setOf(p.Cells)
	turn := func(c Cell) Cell { return Cell{Row: c.Col, Col: p.Size - 1 - c.Row} }
	class := QuarterTurn
	for _, c := range p.Cells {
		if !queens[turn(turn(c))] {
			return Asymmetric
		}
		if !queens[turn(c)] {
			class = HalfTurn
		}
	}
	return class
}

// IsSquareRoot reports whether the placement is a solution whose permutation p has p(p(i)) = n-1-i for all i.
// That says that the queen on (i, p(i)) has another on (p(i), n-1-i), which is where a quarter turn takes it.
func (p Placement) IsSquareRoot() bool {
	return p.IsSolution() && p.Symmetry() == QuarterTurn
}
