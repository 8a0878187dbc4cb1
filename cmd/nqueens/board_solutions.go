package main

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/board"
)

func newSolutionsCommand(flags *boardFlags) *cobra.Command {
	var limit int64
	var format string
	cmd := &cobra.Command{
		Use:   "solutions N",
		Short: "Stream the solutions of a board",
		Long:  "Stream the solutions of the N by N board. A permutation gives the column of each row's queen, from 0.",
		Example: `  nqueens board solutions 8
  nqueens board solutions 12 --limit 2 --format board`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return oneArgument(aBoardSize)(cmd, args)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			text := strconv.Itoa(cmp.Or(flags.size, board.DefaultSize))
			if len(args) == 1 {
				text = args[0]
			}
			n, err := strconv.Atoi(strings.TrimSpace(text))
			if err != nil || n < 1 || n > board.MaxSolutionsSize {
				return usageErrorf("the board size must be a whole number from 1 to %d, not %q", board.MaxSolutionsSize, text)
			}
			if flags.size != 0 && flags.size != n {
				return usageErrorf("N is %d but --size is %d; give one of them", n, flags.size)
			}
			if limit < 0 {
				return usageErrorf("--limit must be at least 1, or 0 for all, not %d", limit)
			}
			style, err := chooseSolutionStyle(format, flags.asJSON)
			if err != nil {
				return err
			}
			return style.stream(cmd.Context(), cmd.OutOrStdout(), n, limit)
		},
	}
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

func chooseSolutionStyle(format string, asJSON bool) (solutionStyle, error) {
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
func (s solutionStyle) stream(ctx context.Context, w io.Writer, n int, limit int64) error {
	if _, err := io.WriteString(w, s.start); err != nil {
		return err
	}
	between, written := "", int64(0)
	for columns := range board.Solutions(n) {
		if _, err := io.WriteString(w, between+s.render(columns)); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		between = s.between
		if written++; written == limit {
			break
		}
	}
	_, err := io.WriteString(w, s.end)
	return err
}

func columnNumbers(columns []int) []string {
	numbers := make([]string, len(columns))
	for row, col := range columns {
		numbers[row] = strconv.Itoa(col)
	}
	return numbers
}

func algebraicCells(columns []int) []string {
	queens := board.FromPermutation(columns)
	queens.Notation = board.Algebraic
	return cellNames(queens, queens.Cells)
}
