package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/search"
)

func newSolutionsCommand(flags *boardFlags) *cobra.Command {
	var constraints constraintFlags
	var limit int64
	var format string
	cmd := &cobra.Command{
		Use:   "solutions N",
		Short: "Stream the solutions of a board",
		Long: `Stream the solutions of the N by N board, or those that complete it. A permutation
gives the column of each row's queen, from 0.

` + cellsHelp,
		Example: `  nqueens board solutions 8 --kind distinct
  nqueens board solutions 12 --queens "a1 c2" --limit 1 --format board
  nqueens board solutions --instance blocked-48.param --limit 1`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return oneArgument(aBoardSize)(cmd, args)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !cmd.Flags().Changed("instance") {
				args = []string{strconv.Itoa(cmp.Or(flags.size, board.DefaultSize))}
			}
			constraints.oneBased = flags.oneBased
			problem, err := constraints.problem(cmd, args)
			if err != nil {
				return err
			}
			if flags.size != 0 && flags.size != problem.N {
				return usageErrorf("N is %d but --size is %d; give one of them", problem.N, flags.size)
			}
			if limit < 0 {
				return usageErrorf("--limit must be at least 1, or 0 for all, not %d", limit)
			}
			style, err := chooseSolutionStyle(format, flags)
			if err != nil {
				return err
			}
			solutions, plain := board.Solutions(problem.N), problem.Kind == search.All && len(problem.Queens)+len(problem.Blocked) == 0
			if !plain || problem.N > board.MaxSolutionsSize {
				if solutions, err = search.Solutions(cmd.Context(), problem); err != nil {
					return usageError{err}
				}
			}
			written, err := style.stream(cmd.Context(), cmd.OutOrStdout(), solutions, limit)
			if err == nil && written == 0 && !plain {
				fmt.Fprintf(cmd.ErrOrStderr(), "There is no solution for %s.\n", problem)
			}
			return err
		},
	}
	constraints.register(cmd)
	cmd.Flags().Int64Var(&limit, "limit", 0, "stop after `K` solutions (default all)")
	cmd.Flags().StringVar(&format, "format", "permutation", "the `FORMAT`: permutation, algebraic or board")
	completeWith(cmd, "format", []string{"permutation", "algebraic", "board"})
	return cmd
}

// solutionStyle is how a stream of solutions is written.
type solutionStyle struct {
	start, between, end string
	render              func(columns []int) string
}

func chooseSolutionStyle(format string, flags *boardFlags) (solutionStyle, error) {
	asJSON, columnNumbers := flags.asJSON, flags.columnNumbers
	lines := func(words func([]int) []string, before, separator, after string) func([]int) string {
		return func(columns []int) string { return before + strings.Join(words(columns), separator) + after }
	}
	list := solutionStyle{start: "[", between: ",", end: "\n]\n"}
	switch format = strings.ToLower(strings.TrimSpace(format)); {
	case format == "permutation" && asJSON:
		list.render = lines(columnNumbers, "\n  [", ",", "]")
		return list, nil
	case format == "algebraic" && asJSON:
		list.render = lines(algebraicCells, "\n  [\"", `","`, `"]`)
		return list, nil
	case format == "board" && asJSON:
		return solutionStyle{}, usageErrorf("choose one of --format board and --json")
	case format == "permutation":
		return solutionStyle{render: lines(columnNumbers, "", ",", "\n")}, nil
	case format == "algebraic":
		return solutionStyle{render: lines(algebraicCells, "", " ", "\n")}, nil
	case format == "board":
		draw := func(columns []int) string { return board.FromPermutation(columns).Text(nil) }
		return solutionStyle{between: "\n", render: draw}, nil
	}
	return solutionStyle{}, usageErrorf("--format must be permutation, algebraic or board, not %q", format)
}

// stream does not buffer: on a large board, solutions can be seconds apart.
func (s solutionStyle) stream(ctx context.Context, w io.Writer, solutions iter.Seq[[]int], limit int64) (written int64, err error) {
	if _, err := io.WriteString(w, s.start); err != nil {
		return 0, err
	}
	between := ""
	for columns := range solutions {
		if _, err := io.WriteString(w, between+s.render(columns)); err != nil {
			return written, err
		}
		between = s.between
		if written++; written == limit || ctx.Err() != nil {
			break
		}
	}
	if err := ctx.Err(); err != nil {
		return written, err
	}
	_, err = io.WriteString(w, s.end)
	return written, err
}

func (f *boardFlags) columnNumbers(columns []int) []string {
	numbers := make([]string, len(columns))
	for row, col := range columns {
		if f.oneBased {
			col++
		}
		numbers[row] = strconv.Itoa(col)
	}
	return numbers
}

func algebraicCells(columns []int) []string {
	queens := board.FromPermutation(columns)
	queens.Notation = board.Algebraic
	return cellNames(queens, queens.Cells)
}
