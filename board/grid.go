package board

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The symbols of a drawing. A matrix has only 0 and 1.
const (
	queenSymbols = "Qq♛♕👑"
	markSymbols  = "xX×✗#*"
	emptySymbols = ".·⋅∙•_-□■⬜⬛0"
	ringSymbols  = "Oo" // a queen to some people, and an empty square to others
)

var (
	border     = regexp.MustCompile(`^[-=+|\s\x{2500}-\x{257f}]*[=+\x{2500}\x{2501}\x{2550}][-=+|\s\x{2500}-\x{257f}]*$`)
	rule       = regexp.MustCompile(`^[-|:\s]*---[-|:\s]*$`)
	wrapping   = regexp.MustCompile("(?m)^\\s*```\\w*|\\b(np\\.)?array\\(|\\bdtype=[\\w.]+")
	decimal    = regexp.MustCompile(`\b([01])\.0*([\s,\]]|$)`)
	blankCell  = regexp.MustCompile(`\|\s+\|`)
	rowLabel   = regexp.MustCompile(`^(\d+):?\s+(\D+?)(\s+\d+)?$`)
	prose      = regexp.MustCompile(`(?m)^[ \t]*#+[ \t].*[\pL\pN]{2}.*$`)
	bars       = strings.NewReplacer("│", "|", "┃", "|", "║", "|")
	rowEnds    = strings.NewReplacer("]", "\n", ")", "\n", "}", "\n", "/", "\n")
	separators = strings.NewReplacer("|", " ", ",", " ", ";", " ", "[", " ", "(", " ", "{", " ")
)

// grid is the rows of some drawings or matrices, without their frames.
type grid struct {
	rows     [][]rune
	labels   []int // the numbers that stood before the rows
	hasFiles bool  // a line named the columns a, b, c
}

// readGrids gives no boards and no error for a text that is not a drawing or a matrix.
func (r Reader) readGrids(text, withoutComments string) ([]Diagram, error) {
	// A # is a square if the text is a board with it, and otherwise starts a comment.
	if strings.Contains(text, "#") && strings.ContainsAny(text, emptySymbols) {
		if g := cutRows(prose.ReplaceAllString(text, "")); g.isDrawing() {
			if boards, err := g.boards(Algebraic); err == nil {
				return boards, nil
			}
		}
	}
	switch g := cutRows(withoutComments); {
	case g.isDrawing():
		return g.boards(Algebraic)
	case g.binaryRows(smallestListed) >= max(smallestListed, (len(g.rows)+1)/2):
		return g.boards(r.pairs())
	case r.Size == 2 && len(g.rows) == 2 && g.binaryRows(2) == 2 && !strings.ContainsAny(withoutComments, brackets):
		return r.readTwoByTwo(g, withoutComments)
	}
	return nil, nil
}

// readTwoByTwo reads the one matrix that looks like a table of pairs.
func (r Reader) readTwoByTwo(g grid, list string) ([]Diagram, error) {
	boards, err := g.boards(r.pairs())
	if pairs, notPairs := r.readList(list); err == nil && notPairs == nil && !maps.Equal(setOf(pairs.Cells), setOf(boards[0].Cells)) {
		return nil, errors.New("these numbers could be two pairs or a 0/1 matrix: write pairs in brackets, as (row,column), or rows such as .Q")
	}
	return boards, err
}

func cutRows(text string) (g grid) {
	// Markdown's fences, and what NumPy prints around and in a matrix.
	if text = wrapping.ReplaceAllString(text, ""); strings.Count(text, ".") == len(decimal.FindAllStringIndex(text, -1)) {
		text = decimal.ReplaceAllString(text, "$1$2")
	}
	framed := strings.Contains(text, "|")
	if !strings.Contains(strings.TrimSpace(text), "\n") {
		text = strings.ReplaceAll(text, ";", "\n")
	}
	// In a pretty-printed list, only the bracket ends a row.
	if strings.Count(text, "[") > 2 {
		text = strings.ReplaceAll(text, "\n", " ")
	}
	for line := range strings.Lines(rowEnds.Replace(bars.Replace(text))) {
		if border.MatchString(line) || framed && rule.MatchString(line) {
			continue
		}
		for strings.Count(line, "|") > 2 && blankCell.MatchString(line) {
			line = blankCell.ReplaceAllString(line, "|.|")
		}
		g.addLine(strings.TrimSpace(separators.Replace(line)))
	}
	return g
}

func (g *grid) addLine(line string) {
	if parts := rowLabel.FindStringSubmatch(line); parts != nil && (parts[1] != "0" || parts[3] == "") {
		g.labels, line = append(g.labels, coordinate(parts[1])), parts[2]
	}
	words := strings.Fields(line)
	joined := strings.Join(words, "")
	switch {
	case len(words) == 0:
	case counts(words, fileName):
		g.hasFiles = true
	case len(words) > 2 && (counts(words, strconv.Itoa) || counts(words, func(i int) string { return strconv.Itoa(i + 1) })):
		// The line numbers the columns.
	case len([]rune(joined)) == len(words):
		g.rows = append(g.rows, []rune(joined))
	default:
		for _, word := range words {
			g.rows = append(g.rows, []rune(word))
		}
	}
}

func counts(words []string, name func(int) string) bool {
	for i, word := range words {
		if !strings.EqualFold(word, name(i)) {
			return false
		}
	}
	return true
}

// binaryRows counts the rows of at least some width that hold only 0 and 1. If most do, a fault in another is named as a matrix's.
func (g grid) binaryRows(width int) (count int) {
	for _, row := range g.rows {
		if len(row) >= width && strings.Trim(string(row), "01") == "" {
			count++
		}
	}
	return count
}

// isDrawing goes by the first row that is not all 0, so that a fault further down is named as one.
func (g grid) isDrawing() bool {
	for _, row := range g.rows {
		if symbols := strings.Trim(string(row), "0"); symbols != "" {
			return strings.Trim(symbols, queenSymbols+markSymbols+emptySymbols+ringSymbols) == "" && (len(row) > 1 || len(g.rows) == 1)
		}
	}
	return false
}

func (g grid) boards(notation Notation) (boards []Diagram, err error) {
	size := len(g.rows[0])
	for i, row := range g.rows {
		if len(row) != size {
			return nil, fmt.Errorf("row %d of the board has %d squares, but the first has %d", i+1, len(row), size)
		}
	}
	if len(g.rows)%size != 0 {
		return nil, fmt.Errorf("the board is not square: it is %d wide and %d high", size, len(g.rows))
	}
	if g.hasFiles && len(g.labels) > 1 && size > 1 && g.labels[0] == 1 && g.labels[1] == 2 {
		return nil, errors.New("rank 1 is at the top, so the board could be upside down or as it stands: put rank 1 at the bottom, or leave out the labels")
	}
	for rows := range slices.Chunk(g.rows, size) {
		if notation == Algebraic {
			if err := settleRings(rows); err != nil {
				return nil, err
			}
		}
		d, err := readSquares(rows, notation)
		if err != nil {
			return nil, err
		}
		boards = append(boards, d)
	}
	return boards, nil
}

// settleRings turns each O into a queen if they are the rarer symbol and there is no Q, and otherwise into an empty square.
func settleRings(rows [][]rune) error {
	squares := string(slices.Concat(rows...))
	rings, meaning := strings.Count(strings.ToUpper(squares), "O"), '.'
	switch {
	case strings.ContainsAny(squares, queenSymbols):
	case 2*rings == len(rows)*len(rows):
		return errors.New("half of the squares are O, so they could be queens or empty: write Q for a queen and . for an empty square")
	case 2*rings < len(rows)*len(rows):
		meaning = 'Q'
	}
	for _, row := range rows {
		for i, symbol := range row {
			if strings.ContainsRune(ringSymbols, symbol) {
				row[i] = meaning
			}
		}
	}
	return nil
}

func readSquares(rows [][]rune, notation Notation) (Diagram, error) {
	d := Diagram{Placement: Placement{Size: len(rows), Notation: notation}}
	var shades [2][]rune // the symbols of empty squares, by colour
	for row, symbols := range rows {
		for col, symbol := range symbols {
			switch cell := (Cell{Row: row, Col: col}); {
			case strings.ContainsRune(queenSymbols, symbol), symbol == '1' && notation != Algebraic:
				d.Cells = append(d.Cells, cell)
			case notation != Algebraic && symbol != '0':
				return d, fmt.Errorf("row %d of the matrix has %q, but only 0 and 1 can be read", row+1, symbol)
			case strings.ContainsRune(markSymbols, symbol):
				d.Marked = append(d.Marked, cell)
			case !strings.ContainsRune(emptySymbols, symbol):
				return d, fmt.Errorf("row %d of the board has %q: write Q for a queen, x for a marked square and . for an empty one", row+1, symbol)
			case !slices.Contains(shades[(row+col)%2], symbol):
				shades[(row+col)%2] = append(shades[(row+col)%2], symbol)
			}
		}
	}
	// Two kinds of empty square are a chessboard's colours only if they alternate, around some queens or marks.
	if both := slices.Compact(slices.Sorted(slices.Values(slices.Concat(shades[:]...)))); len(both) > 1 &&
		(len(shades[0]) > 1 || len(shades[1]) > 1 || len(d.Cells)+len(d.Marked) == 0) {
		return d, fmt.Errorf("the board has both %q and %q, so one could be an empty square or a cell that is meant: write Q or x for those, and . for the rest", both[0], both[1])
	}
	if len(d.Cells) == 0 && len(d.Marked) > 0 {
		d.Cells, d.Marked, d.OnlyMarks = d.Marked, nil, true
	}
	return d, nil
}
