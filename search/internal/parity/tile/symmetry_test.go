package tile

import (
	"math/bits"
	"testing"
)

// state is the rows and the columns of the black queens, a bit for each line.
type state struct{ rows, cols uint32 }

// images applies the board's eight symmetries. On an even board a mirror swaps the colours.
func (s state) images(n int) []state {
	var images []state
	for range 4 {
		s.rows, s.cols = s.cols, s.rows
		images = append(images, s)
		s.cols = bits.Reverse32(s.cols) >> (32 - n)
		if n%2 == 0 {
			s = state{s.rows ^ (1<<n - 1), s.cols ^ (1<<n - 1)}
		}
		images = append(images, s)
	}
	return images
}

// This holds the weights to the geometry alone, including orbits that have no solutions.
func TestEveryOrbitWeighsItsSize(t *testing.T) {
	for n := 1; n <= 10; n++ {
		for _, secondPass := range []bool{false, true} {
			split, weights := NewSplit(AllOpen(n), secondPass, 50), map[state]uint64{}
			for number := range split.tiles {
				addWeights(weights, split.tile(number))
			}
			var lineSets []uint32
			for lines := range uint32(1) << n {
				if bits.OnesCount32(lines&^OddLines) == bits.OnesCount32(lines&OddLines)+n%2 {
					lineSets = append(lineSets, lines)
				}
			}
			for _, rows := range lineSets {
				for _, cols := range lineSets {
					var sum uint64
					for _, image := range (state{rows, cols}).images(n) {
						sum += weights[image]
					}
					if sum != 8 && bits.OnesCount32(rows) == bits.OnesCount32(cols) {
						t.Fatalf("n=%d: the images of rows %b, columns %b weigh %d", n, rows, cols, sum)
					}
				}
			}
		}
	}
}

func addWeights(weights map[state]uint64, t Tile) {
	b := t.Board
	for _, evenRows := range t.EvenRows {
		for _, oddRows := range t.OddRows {
			for _, oddCols := range t.OddCols {
				s := state{b.Mask(Even, evenRows) | b.Mask(Odd, oddRows), b.Mask(Even, t.EvenCols) | b.Mask(Odd, oddCols)}
				weights[s] += t.Rule.UnitWeight(t.EvenCols, evenRows, oddRows) * t.Rule.ColWeight(t.EvenCols, oddCols)
			}
		}
	}
}

func TestPassesShareFewStates(t *testing.T) {
	for _, n := range []int{12, 13} {
		var passes [2]map[state]uint64
		for pass := range passes {
			split := NewSplit(AllOpen(n), pass == 1, 1)
			passes[pass] = map[state]uint64{}
			for number := range split.tiles {
				addWeights(passes[pass], split.tile(number))
			}
		}
		shared := 0
		for s := range passes[0] {
			if passes[1][s] > 0 {
				shared++
			}
		}
		if shared > len(passes[0])/10 {
			t.Errorf("n=%d: the passes share %d of %d states", n, shared, len(passes[0]))
		}
	}
}
