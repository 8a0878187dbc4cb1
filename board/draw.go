package board

import (
	"fmt"
	"strconv"
	"strings"
)

// Text draws the board for a terminal, with Q for a queen and x for a marked cell.
func (p Placement) Text(marked []Cell) string {
	queens, marks := setOf(p.Cells), setOf(marked)
	rankWidth, fileWidth := len(strconv.Itoa(p.Size)), len(fileName(p.Size-1))+1
	var out strings.Builder
	for row := range p.Size {
		fmt.Fprintf(&out, "%*d ", rankWidth, p.Size-row)
		for col := range p.Size {
			symbol := "."
			if cell := (Cell{Row: row, Col: col}); queens[cell] {
				symbol = "Q"
			} else if marks[cell] {
				symbol = "x"
			}
			fmt.Fprintf(&out, "%*s", fileWidth, symbol)
		}
		out.WriteByte('\n')
	}
	out.WriteString(strings.Repeat(" ", rankWidth+1))
	for col := range p.Size {
		fmt.Fprintf(&out, "%*s", fileWidth, fileName(col))
	}
	return out.String() + "\n"
}

// The queen is a path, since not every font has a glyph for it. A square is 40 units wide.
const svgShapes = `<defs>
<pattern id="squares" width="80" height="80" patternUnits="userSpaceOnUse" y="%d">
<path d="M0 0h80v80H0z" fill="#f0d9b5"/><path d="M0 0h40v80h40V40H0z" fill="#b58863"/>
</pattern>
<g id="queen" fill="#22201e">
<path d="M11 29 6 13l7 8 0-12 5 11 2-13 2 13 5-11 0 12 7-8-5 16zM10 30.5h20v4H10z"/>
<circle cx="6" cy="12" r="2"/><circle cx="13" cy="8" r="2"/><circle cx="20" cy="6.5" r="2"/><circle cx="27" cy="8" r="2"/><circle cx="34" cy="12" r="2"/>
</g>
<circle id="mark" cx="20" cy="20" r="6" fill="#b3261e"/>
</defs>
`

const svgSquare = 40

func svgTitle(size int) string { return fmt.Sprintf("Queens on the %dx%[1]d board", size) }

// SVG draws the board as a standalone image, with a dot on each marked cell.
func (p Placement) SVG(marked []Cell) string {
	const square, margin = svgSquare, 30
	side := p.Size * square
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%[1]d" viewBox="%d %[2]d %[1]d %[1]d" role="img">`+"\n",
		side+2*margin, -margin)
	fmt.Fprintf(&out, "<title>%s</title>\n", svgTitle(p.Size))
	// The pattern starts at the bottom row, which keeps a1 dark on every size of board.
	fmt.Fprintf(&out, svgShapes, side-square)
	fmt.Fprintf(&out, `<rect x="%d" y="%[1]d" width="%d" height="%[2]d" fill="#fff"/>`+"\n", -margin, side+2*margin)
	fmt.Fprintf(&out, `<rect width="%d" height="%[1]d" fill="url(#squares)" stroke="#6b4f38"/>`+"\n", side)
	out.WriteString(`<g font-family="sans-serif" font-size="13" text-anchor="middle" fill="#444">` + "\n")
	for i := range p.Size {
		centre := i*square + square/2
		fmt.Fprintf(&out, `<text x="%d" y="%d">%d</text><text x="%d" y="%d">%s</text>`+"\n",
			-margin/2, centre+5, p.Size-i, centre, side+19, fileName(i))
	}
	out.WriteString("</g>\n")
	stamp := func(shape string, cells []Cell) {
		for _, c := range cells {
			fmt.Fprintf(&out, `<use href="#%s" x="%d" y="%d"/>`+"\n", shape, c.Col*square, c.Row*square)
		}
	}
	stamp("mark", marked)
	stamp("queen", p.Cells)
	return out.String() + "</svg>\n"
}
