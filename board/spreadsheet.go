package board

import (
	"encoding/csv"
	"slices"
	"strings"
)

// fillBlankCells writes out the empty squares of a spreadsheet that has something only where a queen is.
// Any other text comes back as it was.
func fillBlankCells(text string) string {
	for _, separator := range ",;\t" {
		// Excel may name the separator on the first line.
		reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(strings.TrimLeft(text, " "), "sep="+string(separator))))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
		if rows, err := reader.ReadAll(); err == nil {
			if drawing, isSheet := drawSheet(rows); isSheet {
				return drawing
			}
		}
	}
	return text
}

func drawSheet(rows [][]string) (drawing string, isSheet bool) {
	var ofSquares []int
	width, hasGap, empty := 0, false, "."
	for i, row := range rows {
		for j := range row {
			row[j] = strings.TrimSpace(row[j])
		}
		// A number at the start is a label or a 1, and stays as it is.
		squares := row
		if len(row) > 1 && number.FindString(row[0]) == row[0] {
			squares = row[1:]
		}
		if len(row) == 1 && row[0] == "" || slices.ContainsFunc(squares, func(cell string) bool { return !isSheetSquare(cell) }) {
			continue
		}
		// A blank at the end could be from a trailing separator.
		hasGap = hasGap || slices.Contains(row[:len(row)-1], "")
		ofSquares, width = append(ofSquares, i), max(width, len(row))
		if slices.Contains(squares, "1") {
			empty = "0"
		}
	}
	if !hasGap || len(ofSquares) < smallestListed || 2*len(ofSquares) <= len(rows) || width > MaxSize+1 {
		return "", false
	}
	for _, i := range ofSquares {
		// Some programs leave out the blanks at a row's end.
		rows[i] = append(rows[i], make([]string, width-len(rows[i]))...)
		for j, cell := range rows[i] {
			if cell == "" {
				rows[i][j] = empty
			}
		}
	}
	var lines strings.Builder
	for _, row := range rows {
		lines.WriteString(strings.Join(row, " ") + "\n")
	}
	return lines.String(), true
}

func isSheetSquare(cell string) bool {
	return len([]rune(cell)) <= 1 && strings.Contains(queenSymbols+markSymbols+ringSymbols+"1", cell)
}
