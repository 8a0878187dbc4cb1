package board

import (
	"encoding/xml"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSolutionsAndTheirClasses(t *testing.T) {
	// A000170, A032522 and A033148, from n = 1.
	all := []int{1, 0, 0, 2, 10, 4, 40, 92, 352, 724}
	half := []int{1, 0, 0, 2, 2, 4, 8, 4, 16, 12}
	quarter := []int{1, 0, 0, 2, 2, 0, 0, 0, 0, 0}
	for i := range all {
		n, classes := i+1, map[Symmetry]int{}
		solutions := slices.Collect(Solutions(n))
		for j, columns := range solutions {
			p := FromPermutation(columns)
			if !p.IsSolution() || j > 0 && slices.Compare(solutions[j-1], columns) >= 0 {
				t.Fatalf("%v is no solution, or out of order", columns)
			}
			classes[p.Symmetry()]++
			isRoot := true
			for row, col := range columns {
				isRoot = isRoot && columns[col] == n-1-row
			}
			if p.IsSquareRoot() != isRoot {
				t.Errorf("%v: IsSquareRoot is not %v", columns, isRoot)
			}
		}
		if len(solutions) != all[i] || classes[HalfTurn]+classes[QuarterTurn] != half[i] || classes[QuarterTurn] != quarter[i] {
			t.Errorf("n=%d: %d solutions, classes %v", n, len(solutions), classes)
		}
	}
}

// sees restates a clear line without rays: a shared line, and no queen inside the segment.
func sees(p Placement, queen, target Cell) bool {
	if _, shared := sharedLine(queen, target); !shared || queen == target {
		return false
	}
	return !slices.ContainsFunc(p.Cells, func(c Cell) bool {
		r1, c1, r2, c2 := queen.Row-c.Row, queen.Col-c.Col, target.Row-c.Row, target.Col-c.Col
		return r1*c2 == r2*c1 && r1*r2+c1*c2 < 0
	})
}

func TestAttackersAndAttackedOnRandomBoards(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		p := Placement{Size: 1 + random.IntN(9)}
		squares := p.Size * p.Size
		for _, i := range random.Perm(squares)[:random.IntN(squares/3+1)] {
			p.Cells = append(p.Cells, Cell{i / p.Size, i % p.Size})
		}
		var attacked []Cell
		for i := range squares {
			target := Cell{i / p.Size, i % p.Size}
			want := slices.DeleteFunc(slices.Clone(p.Cells), func(queen Cell) bool { return !sees(p, queen, target) })
			if got := p.Attackers(target); !slices.Equal(got, want) {
				t.Fatalf("%v: attackers of %v are %v, want %v", p, target, got, want)
			}
			if len(want) > 0 && !slices.Contains(p.Cells, target) {
				attacked = append(attacked, target)
			}
		}
		if got := p.Attacked(); !slices.Equal(got, attacked) {
			t.Fatalf("%v: attacked cells are %v, want %v", p, got, attacked)
		}
	}
}

func TestPositions(t *testing.T) {
	for size, want := range map[int][2]int64{1: {13, 0}, 2: {13 * 13 * 13 * 13, 4 * 3 * 11 * 11}} {
		if all, withKings := Positions(size); all.Int64() != want[0] || withKings.Int64() != want[1] {
			t.Errorf("Positions(%d) = %v, %v; want %v", size, all, withKings, want)
		}
	}
}

func TestSVGPlacesEachShape(t *testing.T) {
	type use struct {
		Href string `xml:"href,attr"`
		X    int    `xml:"x,attr"`
		Y    int    `xml:"y,attr"`
	}
	var image struct {
		Uses []use `xml:"use"`
	}
	p := Placement{Size: 3, Cells: []Cell{{0, 2}}}
	if err := xml.Unmarshal([]byte(p.SVG([]Cell{{1, 0}})), &image); err != nil {
		t.Fatal(err)
	}
	if want := []use{{"#mark", 0, 40}, {"#queen", 80, 0}}; !slices.Equal(image.Uses, want) {
		t.Errorf("shapes are %v, want %v", image.Uses, want)
	}
}
