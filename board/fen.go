package board

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	// The fields after the ranks say whose move it is and the like, which does not matter here.
	fenLine = regexp.MustCompile(`^\s*([0-9A-Za-z]+(?:/[0-9A-Za-z]+)+)(?:\s+[wb](?:\s+\S+){0,4})?\s*$`)
	fenItem = regexp.MustCompile(`\d+|.`)
)

// isFEN leaves a matrix with slashes between its rows to be read as one.
func isFEN(text string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	parts := fenLine.FindStringSubmatch(first)
	if parts == nil {
		return false
	}
	ranks := strings.Split(parts[1], "/")
	return strings.Trim(parts[1], "01/") != "" || len(ranks[0]) != len(ranks)
}

// readFEN reads a position in Forsyth-Edwards notation from each line. The board may have any size.
func readFEN(text string) (boards []Diagram, err error) {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		parts := fenLine.FindStringSubmatch(line)
		if parts == nil {
			return nil, fmt.Errorf("%.40q is not FEN, as the line before it is", strings.TrimSpace(line))
		}
		p, err := readRanks(strings.Split(parts[1], "/"))
		if err != nil {
			return nil, err
		}
		boards = append(boards, Diagram{Placement: p})
	}
	return boards, nil
}

func readRanks(ranks []string) (Placement, error) {
	p := Placement{Size: len(ranks), Notation: Algebraic}
	for row, rank := range ranks {
		col := 0
		for _, item := range fenItem.FindAllString(rank, -1) {
			switch {
			case strings.EqualFold(item, "q"):
				p.Cells = append(p.Cells, Cell{Row: row, Col: col})
				col++
			case coordinate(item) > 0:
				col += coordinate(item)
			default:
				return p, fmt.Errorf("rank %d of the FEN has %.20q, but only queens and numbers of empty squares can be read", p.Size-row, item)
			}
		}
		if col != p.Size {
			return p, fmt.Errorf("rank %d of the FEN has %d squares, but there are %d ranks", p.Size-row, col, p.Size)
		}
	}
	return p, nil
}
