package rolled

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity/gpu"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// With -short these tests are small enough for the stand-in driver of internal/tests/cudatest.

func cardThread(t testing.TB) *method.Thread {
	if _, err := gpu.Devices(); err != nil {
		t.Skip("no GPU: ", err)
	}
	return &method.Thread{Cards: gpu.NewCards([]*gpu.Card{must.Get(gpu.Open(0))})}
}

// wantOnCard counts a piece whole, and then in halves.
func wantOnCard(t *testing.T, on *method.Thread, p piece, want tile.Uint128) {
	t.Helper()
	must.Do(on.OnCard(t.Context(), func(card *gpu.Kernel) error {
		for _, room := range []int{card.TableRoom(), p.layOut(gpu.MostLacking).tableEntries() - 1} {
			if got, err := countOnCard(t.Context(), p, card, room); err != nil || got != want {
				t.Errorf("n=%d, Ce %b, cuts %v, room for %d: the card counts %v, not %v: %v", p.n, p.evenCols, p.band, room, got, want, err)
			}
		}
		return nil
	}))
}

func TestCardMatchesThePlainKernel(t *testing.T) {
	on, random, trials := cardThread(t), rand.New(rand.NewPCG(7, 8)), 80
	if testing.Short() {
		trials = 16
	}
	for trial := range trials {
		n := 4 + 2*(trial%8)
		p := randomPiece(n, max(n/4-random.IntN(3)/2-trial/64, 0), 1+random.IntN(6), 1+random.IntN(2), 1+random.IntN(trials), 1+random.IntN(n), random)
		wantOnCard(t, on, p, countPlainly(p, nil))
	}
}

// Where black has few queens its stretches are long, and its lists lack the most columns.
func TestCardMatchesTheProcessorOnLargeBoards(t *testing.T) {
	on, processor, random := cardThread(t), fastestKernel(t), rand.New(rand.NewPCG(9, 10))
	if testing.Short() {
		t.Skip("takes a real card")
	}
	for n := 20; n <= MaxN; n += 2 {
		for fewer := range 4 {
			oddCols := 1 << 16
			if n+fewer >= 30 {
				oddCols = 150
			}
			p := randomPiece(n, n/4-fewer, max(1, 6-n/8-fewer), 1, oddCols, 8, random)
			wantOnCard(t, on, p, count(p, processor, nil))
		}
	}
}

func TestCardIsCheckedOnAKnownPiece(t *testing.T) {
	on, largest := cardThread(t), MaxN
	if testing.Short() {
		largest = 18
	}
	for n := smallestKnown; n <= largest; n += 2 {
		split := &Split{tiling: &tiling{ring: newRing(n)}}
		knownPieces[n]++
		err := split.Check(t.Context(), on)
		if knownPieces[n]--; !errors.Is(err, tile.ErrSelfCheck) {
			t.Errorf("n=%d: against a wrong count, the check gives %v", n, err)
		}
		if err := split.Check(t.Context(), on); err != nil {
			t.Errorf("n=%d: %v", n, err)
		}
	}
}
