package search

import (
	"testing"

	"github.com/nqueens/nqueens/board"
)

// withRowColours blocks every square of one colour in each row, and so fixes which rows hold black queens.
func withRowColours(n int, blackRows uint32) Problem {
	p := Problem{N: n}
	for row := range n {
		for col := range n {
			if black := (row+col)%2 == 0; black != (blackRows>>row&1 == 1) {
				p.Blocked = append(p.Blocked, board.Cell{Row: row, Col: col})
			}
		}
	}
	return p
}

func TestParityIsChosenAndForecastByTheStatesThatABoardHas(t *testing.T) {
	plan := newPlan(t, Spec{Problem: withRowColours(28, 0x3333333), Method: AutoMethod})
	if plan.Spec().Method != Parity || plan.RoughCPUSeconds() > 60 {
		t.Errorf("a board with one set of rows goes to %s, for %g s", plan.Spec().Method, plan.RoughCPUSeconds())
	}
	oneCell := Problem{N: 28, Blocked: cells(3, 4)}
	nominal, _ := parityMilliseconds(oneCell, All).Float64()
	if seconds := newPlan(t, Spec{Problem: oneCell}).RoughCPUSeconds(); seconds != nominal/1000 {
		t.Errorf("a board with every state would take %g s, not the nominal %g", seconds, nominal/1000)
	}
}

func TestAForecastForACardGoesByEveryPart(t *testing.T) {
	whole, folded := newPlan(t, Spec{Problem: Problem{N: 24, Kind: Distinct}, Version: 2}), newPlan(t, Spec{Problem: Problem{N: 36, Kind: HalfTurn}})
	if gain := whole.RoughCPUSeconds() / whole.RoughSecondsOn(CUDA); gain < 400 || gain > 500 {
		t.Errorf("a card counts distinct solutions %g times as fast", gain)
	}
	if got, want := folded.RoughSecondsOn(CUDA), folded.RoughSecondsOn(Kernels()[0]); got != want {
		t.Errorf("half-turns take %g s beside a card, and %g s without", got, want)
	}
}
