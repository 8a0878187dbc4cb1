package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// grid is the cells of a tally, and the pairs of its lines to count.
type grid struct {
	height, width      int
	open               []uint16 // for each row
	rowPairs, colPairs [][2]int
}

func (g grid) diagonals() int { return 2 * (g.height + g.width - 1) }

func (g grid) rising(row int) int  { return row }
func (g grid) falling(row int) int { return g.diagonals()/2 + g.height - 1 - row }

// fits reports whether two queens can join a node, and each other.
func (g grid) fits(node uint64, rows, cols [2]int) bool {
	for i, row := range rows {
		cell := uint64(1)<<(g.rising(row)+cols[i]) | 1<<(g.falling(row)+cols[i])
		if g.open[row]>>cols[i]&1 == 0 || node&cell != cell {
			return false
		}
		node &^= cell
	}
	return true
}

// openGrid has every cell open, and every pair of rows and of columns.
func openGrid(height, width int) grid {
	return grid{height, width, slices.Repeat([]uint16{math.MaxUint16}, height), allPairs(height), allPairs(width)}
}

func allPairs(lines int) (pairs [][2]int) {
	for second := range lines {
		for first := range second {
			pairs = append(pairs, [2]int{first, second})
		}
	}
	return pairs
}

// randomGrid has some closed cells and a few pairs, with the rows in either order.
func (rig *rig[C]) randomGrid() grid {
	r, sides := rig.random, min(rig.largestSide(), 15)-1
	g := openGrid(2+r.IntN(sides), 2+r.IntN(sides))
	for row := range g.open {
		g.open[row] = uint16(mostlyFree(r) | halfFree(r))
	}
	some := func(pairs [][2]int) [][2]int {
		r.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		return pairs[:1+r.IntN(min(len(pairs), 5))]
	}
	g.rowPairs, g.colPairs = some(g.rowPairs), some(g.colPairs)
	for i := range g.rowPairs {
		if r.IntN(2) == 0 {
			slices.Reverse(g.rowPairs[i][:])
		}
	}
	return g
}

// rig checks one Tally, used again and again, against counting node by node.
type rig[C Counter] struct {
	*testing.T
	steps  *Steps
	random *rand.Rand
	memory *fencedScratch
	start  C // every count's value before Add
}

type fencedScratch struct {
	before  [512]uint64
	scratch scratch
	after   [512]uint64
}

func newRig[C Counter](t *testing.T, s *Steps) *rig[C] {
	r := &rig[C]{T: t, steps: s, random: seeded(), memory: new(fencedScratch), start: 7}
	for i := range r.memory.before {
		r.memory.before[i], r.memory.after[i] = untouched, untouched
	}
	t.Cleanup(func() {
		if slices.ContainsFunc(append(r.memory.before[:], r.memory.after[:]...), func(word uint64) bool { return word != untouched }) {
			t.Error("wrote outside the working memory")
		}
	})
	return r
}

func (r *rig[C]) largestSide() int { return min((r.steps.NodeBits/2+1)/2, maxLines) }

// inLane, inTurn and scattered choose a lane for each node of a list.
func inLane(lane, count int) []int { return slices.Repeat([]int{lane}, count) }

func (r *rig[C]) inTurn(count int) []int {
	lanes := make([]int, count)
	for i := range lanes {
		lanes[i] = i % Lanes[C]()
	}
	return lanes
}

func (r *rig[C]) anyLane() int { return r.random.IntN(Lanes[C]()) }

func (r *rig[C]) scattered(count int) []int {
	lanes := make([]int, count)
	for i := range lanes {
		lanes[i] = min(r.anyLane(), r.anyLane()) // uneven, as in a search
	}
	return lanes
}

// check adds a node in each of the given lanes, and returns the highest count. It uses only
// the odd lines and their inner entries, so a stray write lands on one that must not change.
func (r *rig[C]) check(g grid, free density, lanes []int) C {
	r.Helper()
	lineEntries := len(g.rowPairs) + 2
	got := slices.Repeat([]C{r.start}, (2*len(g.colPairs)+1)*lineEntries*Lanes[C]())
	want, table := slices.Clone(got), NewTable(got, lineEntries*Lanes[C]())

	var nodes []uint64
	for _, lane := range lanes {
		node := free(r.random) & (1<<g.diagonals() - 1)
		nodes = append(nodes, node|r.steps.Tag(lane))
		for i, rows := range g.rowPairs {
			for j, cols := range g.colPairs {
				count := &want[((2*j+1)*lineEntries+1+i)*Lanes[C]()+lane]
				for _, corners := range [][2]int{cols, {cols[1], cols[0]}} {
					if g.fits(node, rows, corners) && *count != ^C(0) {
						*count++
					}
				}
			}
		}
	}

	tail := Tail{Steps: r.steps, Table: table.From(1), Diagonals: g.diagonals()}
	for row, open := range g.open {
		tail.Rows = append(tail.Rows, r.steps.NewRow(g.rising(row), g.falling(row), open))
	}
	for _, pair := range g.rowPairs {
		tail.Pairs = append(tail.Pairs, NewRowPair(tail.Rows, pair[0], pair[1]))
	}
	var cols uint16
	for _, pair := range g.colPairs {
		cols |= 1<<pair[0] | 1<<pair[1]
	}
	var colPairs []ColumnPair
	for j, pair := range g.colPairs {
		colPairs = append(colPairs, NewColumnPair(cols, pair[0], pair[1], 2*j+1))
	}
	nodes = append(nodes, make([]uint64, -len(nodes)&(Block-1))...)[:len(nodes)]
	before, tally := slices.Clone(nodes), Tally{&r.memory.scratch}
	tally.Add(&tail, nodes, cols, colPairs)

	for i := range want {
		if got[i] != want[i] && (Lanes[C]() != Lanes32 || uint64(min(got[i], want[i])) < Full32) {
			r.Fatalf("%d nodes on %v: entry %d, lane %d is %d, want %d", len(nodes), g, i/Lanes[C](), i%Lanes[C](), got[i], want[i])
		}
	}
	if !slices.Equal(nodes, before) {
		r.Fatalf("%d nodes on %v: changed the nodes", len(nodes), g)
	}
	return slices.Max(got)
}

// boundaries are the lengths on either side of each multiple of step, up to last.
func boundaries(step, last int) (lengths []int) {
	for length := step; length <= last; length += step {
		lengths = append(lengths, length-1, length, length+1)
	}
	return lengths
}

func TestTally8(t *testing.T)  { forEachSteps[uint8](t, testTally[uint8]) }
func TestTally16(t *testing.T) { forEachSteps[uint16](t, testTally[uint16]) }
func TestTally32(t *testing.T) { forEachSteps[uint32](t, testTally[uint32]) }
func TestTally64(t *testing.T) { forEachSteps[uint64](t, testTally[uint64]) }

func testTally[C Counter](t *testing.T, s *Steps) {
	chunkSlots := s.chunkSlots
	depth := chunkSlots / Lanes[C]()
	// Its outer columns are a knight's move apart, so both placements can count.
	small := openGrid(2, 3)
	run := func(name string, test func(*rig[C])) {
		t.Run(name, func(t *testing.T) { test(newRig[C](t, s)) })
	}

	run("every short list", func(r *rig[C]) {
		for length := range chunkSlots + 2 {
			r.check(r.randomGrid(), mostlyFree, r.scattered(length))
		}
	})
	run("full chunks", func(r *rig[C]) {
		for _, length := range boundaries(chunkSlots, nodesAtOnce+chunkSlots) {
			r.check(small, mostlyFree, r.inTurn(length))
		}
	})
	run("long lists", func(r *rig[C]) {
		for _, length := range boundaries(nodesAtOnce, 3*nodesAtOnce) {
			r.check(r.randomGrid(), mostlyFree, r.scattered(length))
		}
	})
	run("one lane", func(r *rig[C]) {
		for _, length := range append(boundaries(depth, (2*chunksAtOnce+1)*depth), 123, 124, 125, 126, 127, 128, 129, 255, 256, 257) {
			r.check(small, mostlyFree, inLane(r.anyLane(), length))
		}
		for _, length := range boundaries(nodesAtOnce, 2*nodesAtOnce) {
			r.check(small, mostlyFree, inLane(0, length))
		}
		for lane := range Lanes[C]() {
			r.check(small, mostlyFree, inLane(lane, nodesAtOnce))
		}
	})
	run("all diagonals free", func(r *rig[C]) {
		for _, length := range append(boundaries(chunksAtOnce*chunkSlots, 2*chunksAtOnce*chunkSlots), nodesAtOnce) {
			r.check(small, allFree, r.inTurn(length))
			if got, want := r.check(small, allFree, inLane(r.anyLane(), length)), C(min(uint64(r.start)+uint64(2*length), uint64(^C(0)))); got != want {
				r.Errorf("%d free nodes count %d, want %d", length, got, want)
			}
		}
	})
	run("no diagonal free", func(r *rig[C]) {
		r.check(small, allFree, r.inTurn(nodesAtOnce))
		if got := r.check(small, noneFree, r.scattered(300)); got != r.start {
			r.Errorf("a count rose to %d", got)
		}
	})
	run("every size of grid", func(r *rig[C]) {
		for side := 2; side <= r.largestSide(); side++ {
			r.check(openGrid(side, side), mostlyFree, r.scattered(12))
			r.check(openGrid(side, max(side-1, 2)), halfFree, r.scattered(12))
		}
	})
	run("largest grid in every slot", func(r *rig[C]) {
		g, last := openGrid(r.largestSide(), r.largestSide()), r.largestSide()-1
		g.rowPairs, g.colPairs = [][2]int{{0, last}, {last, 1}, {0, 2}}, [][2]int{{0, last}, {1, last}, {0, 1}}
		r.check(g, mostlyFree, r.inTurn(nodesAtOnce+1))
	})
	run("each cell closed", func(r *rig[C]) {
		for cell := range 3 * maxLines {
			g := openGrid(3, maxLines)
			g.open[cell/maxLines] &^= 1 << (cell % maxLines)
			r.check(g, allFree, r.inTurn(Lanes[C]()))
		}
	})
}

func TestNarrowCountsStickAtTheirHighestValue(t *testing.T) {
	t.Run("8", func(t *testing.T) { forEachSteps[uint8](t, testSticking[uint8]) })
	t.Run("16", func(t *testing.T) { forEachSteps[uint16](t, testSticking[uint16]) })
}

func testSticking[C uint8 | uint16](t *testing.T, s *Steps) {
	r, highest := newRig[C](t, s), ^C(0)
	for _, r.start = range []C{highest/2 - 50, highest - 200, highest - 1, highest} {
		r.check(openGrid(3, 4), mostlyFree, r.scattered(nodesAtOnce))
		r.check(openGrid(2, 3), allFree, r.inTurn(2*nodesAtOnce))
	}
	r.start = 0
	if got := r.check(openGrid(2, 3), allFree, inLane(5, 40_000)); got != highest {
		t.Errorf("80,000 placements count %d", got)
	}
}

func Test32BitCountsNeverWrap(t *testing.T) {
	forEachSteps[uint32](t, func(t *testing.T, s *Steps) {
		r := newRig[uint32](t, s)
		for _, r.start = range []uint32{1<<16 - 100, Full32 - 2001, Full32 - 100, Full32} {
			if got := r.check(openGrid(2, 3), allFree, r.inTurn(1000*Lanes32)); got < min(r.start+2000, Full32) {
				t.Errorf("from %d, counted up to %d", r.start, got)
			}
		}
	})
}

func Test64BitCountsCarry(t *testing.T) {
	forEachSteps[uint64](t, func(t *testing.T, s *Steps) {
		r := newRig[uint64](t, s)
		for _, bit := range []int{8, 16, 31, 32, 48, 63} {
			r.start = 1<<bit - 100
			if got, want := r.check(openGrid(2, 3), allFree, r.inTurn(1000*Lanes64)), r.start+2000; got != want {
				t.Errorf("counted up to %d, want %d", got, want)
			}
		}
	})
}
