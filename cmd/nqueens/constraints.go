package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/csplib"
	"github.com/nqueens/nqueens/search"
)

// constraintFlags say which solutions of a board are meant.
type constraintFlags struct {
	kind, instance string
	queens, block  []string
	diagonals      int
	oneBased       bool
}

func (f *constraintFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.kind, "kind", string(search.All), "the `KIND` of solutions: all, half-turn, quarter-turn, distinct or non-square-root")
	flags.StringArrayVar(&f.queens, "queens", nil, "fix queens on these `CELLS`, or on those in @FILE")
	flags.StringArrayVar(&f.block, "block", nil, "forbid these `CELLS`, or those in @FILE")
	flags.StringVar(&f.instance, "instance", "", "take N and the cells from a CSPLib instance `FILE`: Essence, JSON, ASP facts or MiniZinc data")
	flags.IntVar(&f.diagonals, "diagonals", 0, "exclude only the first `D` of the instance's diags (default all)")
	completeWith(cmd, "kind", search.Kinds())
}

const oneBasedUsage = "count rows and columns from 1 in pairs and permutations"

// sizeOrInstance takes the size of the board, which an instance makes optional.
func sizeOrInstance(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && cmd.Flags().Changed("instance") {
		return nil
	}
	return oneArgument(aBoardSize)(cmd, args)
}

// problem reads the flags and the size, if args holds one. Its errors are usage errors.
func (f *constraintFlags) problem(cmd *cobra.Command, args []string) (search.Problem, error) {
	kind, err := search.ParseKind(f.kind)
	if err != nil {
		return search.Problem{}, usageError{err}
	}
	in := &input{cmd: cmd}
	problem, err := f.readInstance(in)
	if err != nil {
		return problem, usageError{err}
	}
	if len(args) > 0 {
		n, err := f.parseSize(args[0], kind)
		if err != nil {
			return problem, err
		}
		if problem.N != 0 && problem.N != n {
			return problem, usageErrorf("N is %d, but the instance has n=%d; leave N out", n, problem.N)
		}
		problem.N = n
	}
	problem.Kind = kind
	if err := f.addCells(in, &problem); err != nil {
		return problem, usageError{err}
	}
	return problem, nil
}

func (f *constraintFlags) parseSize(text string, kind search.Kind) (int, error) {
	if isInstanceName(text) {
		return 0, usageErrorf("a CSPLib file goes after --instance")
	}
	if len(f.queens)+len(f.block) == 0 && f.instance == "" {
		return parseN(text, kind)
	}
	return parseSizeUpTo(text, search.MaxTightN, "with fixed queens or blocked cells")
}

func isInstanceName(path string) bool {
	return slices.Contains([]string{".param", ".json", ".lp", ".asp", ".dzn"}, strings.ToLower(filepath.Ext(path)))
}

func parseN(text string, kind search.Kind) (int, error) {
	return parseSizeUpTo(text, kind.MaxN(), "for kind "+string(kind))
}

func parseSizeUpTo(text string, largest int, when string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 1 || n > largest {
		return 0, usageErrorf("the board size must be a whole number from 1 to %d, not %q, %s", largest, text, when)
	}
	return n, nil
}

// readInstance gives the zero problem without --instance.
func (f *constraintFlags) readInstance(in *input) (problem search.Problem, err error) {
	given, diagonals := in.cmd.Flags().Changed, csplib.AllDiagonals
	if given("diagonals") {
		if diagonals = f.diagonals; diagonals < 0 || !given("instance") {
			return problem, errors.New("--diagonals takes a number from 0 up, and needs --instance")
		}
	}
	if !given("instance") {
		return problem, nil
	}
	path := strings.TrimPrefix(strings.TrimSpace(f.instance), "@")
	if path == "" {
		return problem, errors.New("--instance is empty; name a file, or leave the flag out")
	}
	text, err := in.read(path)
	if err != nil {
		return problem, fmt.Errorf("--instance: %w", err)
	}
	if problem, err = csplib.Read(text, diagonals); err != nil {
		return problem, fmt.Errorf("%s: %w", inputName(path), err)
	}
	return problem, nil
}

// addCells reads --queens and --block. Package search makes the same
// checks, but only here can a cell be named as the user wrote it.
func (f *constraintFlags) addCells(in *input, problem *search.Problem) error {
	reader := board.Reader{Size: problem.N, OneBased: f.oneBased}
	// A drawing that is given to both flags is taken at its word, even if it lacks queens or marks.
	shared := func(arg string, d board.Diagram) bool {
		return d.Drawn && d.Notation == board.Algebraic && slices.Contains(f.queens, arg) && slices.Contains(f.block, arg)
	}
	fixed, marked, err := readCellLists(in, reader, f.queens, func(arg string, d board.Diagram) (cells, others []board.Cell) {
		if d.OnlyMarks && shared(arg, d) {
			return nil, d.Cells
		}
		return d.Cells, d.Marked
	})
	if err != nil {
		return fmt.Errorf("--queens: %w", err)
	}
	forbidden, drawnQueens, err := readCellLists(in, reader, f.block, func(arg string, d board.Diagram) (cells, others []board.Cell) {
		if len(d.Marked) > 0 || !d.OnlyMarks && shared(arg, d) {
			return d.Marked, d.Cells
		}
		return d.Cells, nil
	})
	if err != nil {
		return fmt.Errorf("--block: %w", err)
	}
	fixed.Cells = append(fixed.Cells, without(problem.Queens, fixed.Cells)...)
	forbidden.Cells = append(forbidden.Cells, without(problem.Blocked, forbidden.Cells)...)
	for attack := range fixed.Attacks() {
		return fmt.Errorf("--queens: %s", nameAttack(fixed, attack))
	}
	for _, queen := range fixed.Cells {
		if slices.Contains(forbidden.Cells, queen) {
			return fmt.Errorf("cell %s is both a fixed queen and blocked", fixed.Name(queen))
		}
	}
	// Half of a drawing is never dropped in silence, where that would change the count.
	if lost := without(without(marked, forbidden.Cells), fixed.Attacked()); len(lost) > 0 {
		return fmt.Errorf("--queens: the x on %s could be a blocked square or an empty one; give the board to --block too, or write . there", fixed.Name(lost[0]))
	}
	if lost := without(drawnQueens, fixed.Cells); len(lost) > 0 {
		return fmt.Errorf("--block: the Q on %s could be a fixed queen or a blocked square; give the board to --queens too, or write x there", forbidden.Name(lost[0]))
	}
	problem.Queens, problem.Blocked = fixed.Cells, forbidden.Cells
	return nil
}

// readCellLists joins the values of a flag that may be repeated. Of a drawing, divide says which cells are the flag's.
func readCellLists(in *input, reader board.Reader, args []string, divide func(string, board.Diagram) (cells, others []board.Cell)) (all board.Placement, others []board.Cell, err error) {
	all.Size = reader.Size
	for _, arg := range args {
		diagram, err := readCells(in, reader, arg)
		if err != nil {
			return all, nil, err
		}
		// An unset variable in a script must not count another board. An empty list, as [], is meant.
		if len(diagram.Cells) == 0 && !diagram.Drawn && !strings.ContainsAny(arg, "[({") {
			return all, nil, errors.New("the value is empty; give cells, or leave the flag out")
		}
		if len(all.Cells) == 0 {
			all.Notation = diagram.Notation
		}
		cells, rest := divide(arg, diagram)
		for _, cell := range cells {
			if slices.Contains(all.Cells, cell) {
				return all, nil, fmt.Errorf("cell %s is repeated", diagram.Name(cell))
			}
		}
		all.Cells, others = append(all.Cells, cells...), append(others, rest...)
	}
	return all, others, nil
}

func without(cells, unwanted []board.Cell) []board.Cell {
	return slices.DeleteFunc(slices.Clone(cells), func(cell board.Cell) bool { return slices.Contains(unwanted, cell) })
}
