package board

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	queenFact   = regexp.MustCompile(`(?i)\b(queen|q)\s*\(`)
	factComment = regexp.MustCompile(`(?s)%\*.*?\*%|%[^\n]*`)
	answerLabel = regexp.MustCompile(`(?i)^\s*answer:`)
	// A fact, or a run of anything else but what stands between facts.
	fact = regexp.MustCompile(`(\w+)\s*\(\s*(\d+)\s*(?:(,|\.\.)\s*(\d+)\s*)?\)|[^\s.,;{}\[\]]+`)
)

// facts is the atoms of an answer set.
type facts struct {
	queens, blocks [][]string // as readCells takes them
	size           int        // from num or board, or else 0
	largest        int        // of the queens' rows and columns
}

// readFacts reads a solver's queen(row,column), which count from 1: one board, or a whole one on each line.
func (r Reader) readFacts(text string) (boards []Diagram, err error) {
	text = factComment.ReplaceAllStringFunc(text, func(comment string) string { return strings.Repeat("\n", strings.Count(comment, "\n")) })
	lines := strings.Split(text, "\n")
	// In clingo's output, only the line after each label is an answer.
	labelled := slices.ContainsFunc(lines, answerLabel.MatchString)
	var all facts
	var byLine []facts
	for i, line := range lines {
		if labelled && (i == 0 || !answerLabel.MatchString(lines[i-1])) {
			continue
		}
		var f facts
		if err := cmp.Or(f.add(line), all.add(line)); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if len(f.queens) > 0 {
			byLine = append(byLine, f)
		}
	}
	partial := func(f facts) bool { return len(f.queens) < max(all.largest, smallestListed) }
	if len(byLine) < 2 || !labelled && slices.ContainsFunc(byLine, partial) {
		byLine = []facts{all}
	}
	for _, f := range byLine {
		d, err := f.diagram(r.Size)
		if err != nil {
			return nil, err
		}
		boards = append(boards, d)
	}
	return boards, nil
}

func (f *facts) add(line string) error {
	for _, parts := range fact.FindAllStringSubmatch(line, -1) {
		name, pair := strings.ToLower(parts[1]), []string{parts[0], parts[2], parts[4]}
		switch isPair := parts[3] == ","; {
		case isPair && (name == "queen" || name == "q"):
			f.queens, f.largest = append(f.queens, pair), max(f.largest, coordinate(pair[1]), coordinate(pair[2]))
		case isPair && name == "block":
			f.blocks = append(f.blocks, pair)
		case !isPair && (name == "num" || name == "board"):
			f.size = max(f.size, coordinate(cmp.Or(parts[4], parts[2])))
		case !strings.EqualFold(parts[0], "satisfiable"):
			return fmt.Errorf("%.20q is not a fact that can be read: write queen(row,column), counting from 1", parts[0])
		}
	}
	return nil
}

func (f facts) diagram(size int) (Diagram, error) {
	if size != 0 && f.size != 0 && size != f.size {
		return Diagram{}, fmt.Errorf("this is a %dx%[1]d board, not %dx%[2]d", f.size, size)
	}
	reader := Reader{OneBased: true, Size: min(cmp.Or(size, f.size, f.largest), MaxSize)}
	queens, err := reader.readCells(f.queens)
	if err != nil {
		return Diagram{}, err
	}
	blocks, err := reader.readCells(f.blocks)
	blocked := setOf(blocks.Cells)
	for _, queen := range queens.Cells {
		if blocked[queen] {
			return Diagram{}, fmt.Errorf("the queen on %s is on a blocked square", queens.Name(queen))
		}
	}
	return Diagram{Placement: queens, Marked: blocks.Cells}, err
}
