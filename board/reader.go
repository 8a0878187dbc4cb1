package board

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Reader reads cells and whole boards as people write them:
//
//   - algebraic cells: "e4 D5";
//   - (row, column) pairs: "(0,1) (1,0)", "[(0,1),(1,0)]" or "[[0,1],[1,0]]";
//   - a permutation, the column of each row's queen: "0,2,4,1,3";
//   - a matrix of 0 and 1, or rows such as ".Q..", bare or in a JSON list;
//   - rows of O and X, of which the rarer is the queen, or a spreadsheet with blank cells;
//   - a solver's facts, which always count from 1: "queen(1,2). queen(2,4).";
//   - FEN: "1Q2/3Q/Q3/2Q1";
//   - what [Placement.Text] and [Placement.SVG] draw, and a JSON object with "size" and "queens".
//
// Spaces, commas, semicolons and line ends separate cells, and "# " starts a comment.
// A cell that is off the board or repeated is an error.
type Reader struct {
	// Size is the number of rows. 0 means that of a whole board or permutation, or else 8.
	Size int
	// OneBased counts pairs and permutations from 1.
	OneBased bool
	// Fit takes k cells that fill ranks 1 to k for a k by k board, if Size is 0.
	// Without it, that is done only when they are off the 8 by 8 board.
	Fit bool
}

// Diagram is a board as it was read.
type Diagram struct {
	Placement
	// Marked is the cells with an x, in a drawing that also has queens.
	Marked []Cell
	// OnlyMarks means that a drawing had no queens, so its x are the Cells.
	OnlyMarks bool
	// Drawn means that the text showed every square, and so gave the size.
	Drawn bool
}

// ErrOneBased is in an error about numbers that seem to count from 1.
var ErrOneBased = errors.New("these seem to count from 1")

// Parse reads the cells of a board with size rows, as a [Reader] of that Size does.
func Parse(text string, size int) (Placement, error) {
	diagram, err := Reader{Size: size}.Read(text)
	return diagram.Placement, err
}

// ParseCell reads one cell, as a [Reader] of that Size does.
func ParseCell(text string, size int) (Cell, error) { return Reader{Size: size}.ReadCell(text) }

var (
	// The space keeps a spreadsheet's "#REF!" from hiding the rest of its line.
	comment  = regexp.MustCompile(`(?m)#+([ \t].*|$)`)
	barePair = regexp.MustCompile(`^\s*(-?\d+)[\s,;]+(-?\d+)\s*$`)
	unseen   = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", " ", "\u200b", "", "\ufe0e", "", "\ufe0f", "")
	unquote  = strings.NewReplacer(`"`, " ", "'", " ", "“", " ", "”", " ", "‘", " ", "’", " ")
)

// Read reads one board.
func (r Reader) Read(text string) (Diagram, error) {
	boards, list, err := r.readDrawn(text)
	if err != nil {
		return Diagram{}, err
	}
	several := len(boards)
	if several == 0 {
		// Lines of cells may add up to one set of cells, but lines of permutations cannot.
		p, err := r.readList(list)
		if several = len(r.split(list)); several == 1 || err == nil && !isPermutation(p, list) {
			return Diagram{Placement: p}, err
		}
	}
	if several > 1 {
		return Diagram{}, fmt.Errorf("these are %d boards, not one", several)
	}
	return boards[0], nil
}

// ReadAll reads one board or several: drawings one after another, a whole placement on each line, or a JSON list of either.
func (r Reader) ReadAll(text string) ([]Diagram, error) {
	boards, list, err := r.readDrawn(text)
	if err != nil || len(boards) > 0 {
		return boards, err
	}
	pieces := r.split(list)
	for i, piece := range pieces {
		p, fits := r.fitted(piece)
		if whole := fits && (len(pieces) > 1 || r.Fit && fillsRows(p)); !whole {
			p, err = r.readList(piece)
		}
		if err != nil && len(pieces) > 1 {
			err = fmt.Errorf("board %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		boards = append(boards, Diagram{Placement: p})
	}
	return boards, nil
}

// ReadCell reads one cell. With no permutation to confuse it with, a pair needs no brackets.
func (r Reader) ReadCell(text string) (Cell, error) {
	if r.Size == 0 {
		r.Size = DefaultSize
	}
	d, err := r.Read(barePair.ReplaceAllString(text, "($1,$2)"))
	if err != nil {
		return Cell{}, err
	}
	if len(d.Cells) != 1 {
		return Cell{}, fmt.Errorf("expected one cell, such as e4 or (4,4), but found %d", len(d.Cells))
	}
	return d.Cells[0], nil
}

// readDrawn reads facts, and the forms that show every square. If the text is none of them, it returns it cleaned, to be read as a list.
func (r Reader) readDrawn(text string) (boards []Diagram, list string, err error) {
	if r.Size < 0 || r.Size > MaxSize {
		return nil, "", fmt.Errorf("a board has 1 to %d rows, not %d", MaxSize, r.Size)
	}
	text = strings.TrimSpace(fillBlankCells(unseen.Replace(norm.NFKC.String(text))))
	bare := unquote.Replace(text)
	list = comment.ReplaceAllString(bare, "")
	switch {
	case svgStart.MatchString(text):
		boards, err = readSVG(text)
	case jsonObject.MatchString(text):
		boards, err = r.readObject(text)
	case queenFact.MatchString(list):
		boards, err = r.readFacts(list)
		return boards, list, err
	case isFEN(list):
		boards, err = readFEN(list)
	default:
		boards, err = r.readGrids(bare, list)
	}
	for i, d := range boards {
		if boards[i].Drawn = true; d.Size > MaxSize {
			return nil, "", fmt.Errorf("a board has 1 to %d rows, not %d", MaxSize, d.Size)
		}
		if r.Size != 0 && d.Size != r.Size {
			return nil, "", fmt.Errorf("this is a %dx%[1]d board, not %dx%[2]d", d.Size, r.Size)
		}
	}
	return boards, list, err
}
