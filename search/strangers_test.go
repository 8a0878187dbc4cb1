package search_test

import (
	"math/big"
	"math/bits"
	"slices"
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/search"
)

// colorSplitChunks are three of the 4,096 sums that make up the Q(28) of github.com/SergeyChere/colorsplit-nqueens.
// R and C are the rows and columns of the queens with r+c even. Chunk k has the R with R >> 16 = k that are the least of
// their orbit under complement and mirror, weighted by its size; and by 2 if inv(C) > inv(R), 1 if they are equal, or else 0.
var colorSplitChunks = map[uint32]int64{2045: 4866336, 2046: 1822660, 2047: 1968}

const (
	recordN  = 28
	allLines = 1<<recordN - 1
	allHalf  = 1<<(recordN/2) - 1
)

// halves are a set's odd lines, and the mirror image of its even lines, with bit i for line 2i+1.
func halves(lines uint32) (u, v uint32) {
	for i := range recordN / 2 {
		u, v = u|lines>>(2*i+1)&1<<i, v|lines>>(recordN-2-2*i)&1<<i
	}
	return u, v
}

// pattern is the halves that have these bits, and any in the lowest free places.
type pattern struct {
	bits uint32
	free int
}

// between covers the halves of some size for which the lesser of the half and its complement is from low to high.
func between(low, high uint32, size int) (patterns []pattern) {
	for low <= high {
		free := min(bits.TrailingZeros32(low), bits.Len32(high-low+1)-1)
		for _, fixed := range []uint32{low, allHalf &^ low >> free << free} {
			if lacking := size - bits.OnesCount32(fixed); lacking >= 0 && lacking <= free {
				patterns = append(patterns, pattern{fixed, free})
			}
		}
		low += 1 << free
	}
	return patterns
}

// boardOf blocks each cell whose colour its row or column rules out.
func boardOf(rows uint32, u, v pattern) search.Problem {
	problem := search.Problem{N: recordN}
	for r := range recordN {
		for c := range recordN {
			half, place := u, c/2
			if c%2 == 0 {
				half, place = v, (recordN-2-c)/2
			}
			if black := uint32(1 - (r+c)%2); rows>>r&1 != black || place >= half.free && half.bits>>place&1 != black {
				problem.Blocked = append(problem.Blocked, board.Cell{Row: r, Col: c})
			}
		}
	}
	return problem
}

// chunkBoards yields boards whose weighted counts add up to one of ColorSplit's chunks.
func chunkBoards(chunk uint32, each func(problem search.Problem, weight int64)) {
	for rows := chunk << 16; rows < (chunk+1)<<16; rows++ {
		mirror := bits.Reverse32(rows) >> (32 - recordN)
		orbit := slices.Compact(slices.Sorted(slices.Values([]uint32{rows, rows ^ allLines, mirror, mirror ^ allLines})))
		if orbit[0] != rows {
			continue
		}
		u, v := halves(rows)
		odd, even := bits.OnesCount32(u), bits.OnesCount32(v)
		u, v = min(u, u^allHalf), min(v, v^allHalf)
		low, high, last := min(u, v), max(u, v), uint32(allHalf/2)
		type region struct {
			u, v   [2]uint32
			weight int
		}
		regions := slices.Compact([]region{
			{[2]uint32{low + 1, last}, [2]uint32{low + 1, last}, 2},
			{[2]uint32{low, low}, [2]uint32{high + 1, last}, 2},
			{[2]uint32{high + 1, last}, [2]uint32{low, low}, 2},
			{[2]uint32{low, low}, [2]uint32{high, high}, 1},
			{[2]uint32{high, high}, [2]uint32{low, low}, 1},
		})
		for _, region := range regions {
			for _, u := range between(region.u[0], region.u[1], odd) {
				for _, v := range between(region.v[0], region.v[1], even) {
					each(boardOf(rows, u, v), int64(len(orbit)*region.weight))
				}
			}
		}
	}
}

func TestEveryKernelGivesColorSplitsChunksOfQ28(t *testing.T) {
	for _, kernel := range search.AllKernels() {
		t.Run(string(kernel), func(t *testing.T) {
			solver, err := search.NewSolver(kernel)
			if err != nil {
				t.Skip(err)
			}
			if testing.Short() && kernel == search.Go {
				t.Skip("is slow")
			}
			t.Parallel()
			for chunk, want := range colorSplitChunks {
				if testing.Short() && chunk != 2047 {
					continue
				}
				sum := new(big.Int)
				chunkBoards(chunk, func(problem search.Problem, weight int64) {
					plan, err := search.NewPlan(search.Spec{Problem: problem, Method: search.Parity, TasksWanted: 1})
					if err != nil {
						t.Fatal(err)
					}
					count, err := solver.Solve(t.Context(), plan, 0)
					if err != nil {
						t.Fatal(err)
					}
					sum.Add(sum, count.Mul(count, big.NewInt(weight)))
				})
				if sum.Cmp(big.NewInt(want)) != 0 {
					t.Errorf("chunk %d is %v, and ColorSplit has %d", chunk, sum, want)
				}
			}
		})
	}
}
