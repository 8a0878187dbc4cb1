package main

import (
	"fmt"
	"io"
	"os"
	"slices"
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
	file, err := os.Open(expandHome(path))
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

// readCellLists joins the values of a flag that may be repeated.
func readCellLists(args []string, size int) (board.Placement, error) {
	all := board.Placement{Size: size}
	for _, arg := range args {
		more, err := readCells(arg, size)
		if err != nil {
			return all, err
		}
		if len(all.Cells) == 0 {
			all.Notation = more.Notation
		}
		for _, cell := range more.Cells {
			if slices.Contains(all.Cells, cell) {
				return all, fmt.Errorf("cell %s is repeated", more.Name(cell))
			}
		}
		all.Cells = append(all.Cells, more.Cells...)
	}
	return all, nil
}

// readConstraints reads --queens and --block. Package search makes the same
// checks, but only here can a cell be named as the user wrote it.
func readConstraints(queensArgs, blockArgs []string, size int) (queens, blocked []board.Cell, err error) {
	fixed, err := readCellLists(queensArgs, size)
	if err != nil {
		return nil, nil, fmt.Errorf("--queens: %w", err)
	}
	for attack := range fixed.Attacks() {
		return nil, nil, fmt.Errorf("--queens: %s", nameAttack(fixed, attack))
	}
	forbidden, err := readCellLists(blockArgs, size)
	if err != nil {
		return nil, nil, fmt.Errorf("--block: %w", err)
	}
	for _, queen := range fixed.Cells {
		if slices.Contains(forbidden.Cells, queen) {
			return nil, nil, fmt.Errorf("cell %s is both a fixed queen and blocked", fixed.Name(queen))
		}
	}
	return fixed.Cells, forbidden.Cells, nil
}
