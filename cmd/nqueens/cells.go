package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/csplib"
)

const cellsHelp = `CELLS are algebraic (e4 d6), (row,column) pairs with row 0 at the top, a whole
permutation (0,2,4,1,3), a solver's queen(row,column) facts from 1, or a whole
board: a 0/1 matrix, rows such as .Q.. or OXOO, a spreadsheet's CSV, or FEN.
@FILE reads any of these from a file, and @- from standard input.`

// readCells reads a CELLS argument that holds one board.
func readCells(in *input, reader board.Reader, arg string) (board.Diagram, error) {
	boards, err := readBoards(in, reader, arg, func(reader board.Reader, text string) ([]board.Diagram, error) {
		diagram, err := reader.Read(text)
		return []board.Diagram{diagram}, err
	})
	if err != nil {
		return board.Diagram{}, err
	}
	return boards[0], nil
}

var errNoCells = errors.New("holds no cells")

// readBoards reads a CELLS argument: the cells themselves, or @FILE.
func readBoards(in *input, reader board.Reader, arg string, parse func(board.Reader, string) ([]board.Diagram, error)) ([]board.Diagram, error) {
	path, isFile := strings.CutPrefix(strings.TrimSpace(arg), "@")
	if !isFile {
		boards, err := parse(reader, arg)
		return boards, withOneBasedHint(err)
	}
	text, err := in.read(path)
	if err != nil {
		return nil, err
	}
	// What is piped in is mostly a solution, of any size.
	reader.Fit = path == standardInput
	boards, err := parse(reader, text)
	if err != nil && isInstance(text) {
		return nil, fmt.Errorf("%s: a CSPLib file goes after --instance", path)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", inputName(path), withOneBasedHint(err))
	}
	if len(boards[0].Cells) == 0 && !boards[0].Drawn {
		return nil, fmt.Errorf("%s %w", inputName(path), errNoCells)
	}
	return boards, nil
}

func isInstance(text string) bool {
	_, err := csplib.Read(text, csplib.AllDiagonals)
	return err == nil
}

func withOneBasedHint(err error) error {
	if errors.Is(err, board.ErrOneBased) {
		return fmt.Errorf("%w, which takes --one-based", err)
	}
	return err
}
