package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nqueens/nqueens/board"
)

const maxCellFileBytes = 1 << 20

// readCells reads a CELLS argument: the cells themselves, or @FILE. A size of 0 takes the default.
func readCells(arg string, size int) (board.Placement, error) {
	path, isFile := strings.CutPrefix(strings.TrimSpace(arg), "@")
	if !isFile {
		return board.Parse(arg, size)
	}
	file, err := os.Open(path)
	if err != nil {
		return board.Placement{}, err
	}
	defer func() { _ = file.Close() }()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxCellFileBytes+1))
	if err != nil {
		return board.Placement{}, err
	}
	if len(text) > maxCellFileBytes {
		return board.Placement{}, fmt.Errorf("%s is over 1 MiB, too large for a list of cells", path)
	}
	placement, err := board.Parse(string(text), size)
	if err != nil {
		return board.Placement{}, fmt.Errorf("%s: %w", path, err)
	}
	if len(placement.Cells) == 0 {
		return board.Placement{}, fmt.Errorf("%s holds no cells", path)
	}
	return placement, nil
}

// readQueens is readCells for fixed queens. It names an attacking pair as the user wrote it.
func readQueens(arg string, size int) (board.Placement, error) {
	queens, err := readCells(arg, size)
	if err != nil {
		return board.Placement{}, err
	}
	for attack := range queens.Attacks() {
		return board.Placement{}, fmt.Errorf("queens %s", nameAttack(queens, attack))
	}
	return queens, nil
}
