package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/board"
)

// boardFlags are shared by the board tools. A size of 0 means that none was given.
type boardFlags struct {
	size             int
	asJSON, oneBased bool
}

func newBoardCommand() *cobra.Command {
	var flags boardFlags
	cmd := &cobra.Command{
		Use:   "board",
		Short: "List, check and draw placements of queens",
		Long:  "List, check and draw placements of queens.\n\n" + cellsHelp,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("size") && (flags.size < 1 || flags.size > board.MaxSize) {
				return usageErrorf("--size must be from 1 to %d, not %d", board.MaxSize, flags.size)
			}
			return nil
		},
	}
	cmd.PersistentFlags().IntVar(&flags.size, "size", 0, "the board has `N` rows (default that of a whole board or permutation, or 8)")
	cmd.PersistentFlags().BoolVar(&flags.asJSON, "json", false, "print JSON instead of text")
	cmd.PersistentFlags().BoolVar(&flags.oneBased, "one-based", false, oneBasedUsage)
	cmd.AddCommand(newSolutionsCommand(&flags), newCheckCommand(&flags), newShowCommand(&flags),
		newAttackersCommand(&flags), newPositionsCommand(&flags))
	return cmd
}

func (f *boardFlags) reader() board.Reader { return board.Reader{Size: f.size, OneBased: f.oneBased} }

// placement reads CELLS, which the shell has split into words unless they were quoted.
func (f *boardFlags) placement(cmd *cobra.Command, args []string) (board.Diagram, error) {
	diagram, err := readCells(&input{cmd: cmd}, f.reader(), strings.Join(args, " "))
	if err != nil {
		return diagram, usageError{err}
	}
	return diagram, nil
}

// cellNames never returns nil, so that an empty list is [] in JSON.
func cellNames(p board.Placement, cells []board.Cell) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = p.Name(cell)
	}
	return names
}

func newShowCommand(flags *boardFlags) *cobra.Command {
	var asSVG, withAttacked bool
	cmd := &cobra.Command{
		Use:   "show CELLS",
		Short: "Draw a board in the terminal or as SVG",
		Long:  "Draw a board in the terminal or as SVG.\n\n" + cellsHelp,
		Example: `  nqueens board show d4 --attacked
  nqueens board show 0,2,4,1,3 --svg > board.svg`,
		Args: someArguments(someCells),
		RunE: func(cmd *cobra.Command, args []string) error {
			if asSVG && flags.asJSON {
				return usageErrorf("choose one of --svg and --json")
			}
			queens, err := flags.placement(cmd, args)
			if err != nil {
				return err
			}
			marked := queens.Marked
			if withAttacked || flags.asJSON {
				marked = queens.Attacked()
			}
			if flags.asJSON {
				return printJSON(cmd.OutOrStdout(), struct {
					Size     int      `json:"size"`
					OneBased bool     `json:"one_based,omitempty"`
					Queens   []string `json:"queens"`
					Attacked []string `json:"attacked"`
				}{queens.Size, queens.Notation == board.OneBasedPairs, cellNames(queens.Placement, queens.Cells), cellNames(queens.Placement, marked)})
			}
			draw := queens.Text
			if asSVG {
				draw = queens.SVG
			}
			_, err = io.WriteString(cmd.OutOrStdout(), draw(marked))
			return err
		},
	}
	cmd.Flags().BoolVar(&asSVG, "svg", false, "print an SVG image")
	cmd.Flags().BoolVar(&withAttacked, "attacked", false, "mark the attacked squares")
	return cmd
}

func newAttackersCommand(flags *boardFlags) *cobra.Command {
	var kingText string
	cmd := &cobra.Command{
		Use:     "attackers --king CELL CELLS",
		Short:   "List the queens with a clear line to a king",
		Long:    "List the queens with a clear line to a king, in the notation given.\n\n" + cellsHelp,
		Example: "  nqueens board attackers --king e4 d5 a8 h4",
		Args:    someArguments(someCells),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("king") {
				return misuse(cmd, "attackers needs --king CELL")
			}
			queens, err := flags.placement(cmd, args)
			if err != nil {
				return err
			}
			king, err := board.Reader{Size: queens.Size, OneBased: flags.oneBased}.ReadCell(kingText)
			if err != nil {
				return usageErrorf("--king: %w", withOneBasedHint(err))
			}
			for _, queen := range queens.Cells {
				if queen == king {
					return usageErrorf("the king and a queen are both on %s", queens.Name(king))
				}
			}
			attackers := cellNames(queens.Placement, queens.Attackers(king))
			if flags.asJSON {
				return printJSON(cmd.OutOrStdout(), attackers)
			}
			for _, name := range attackers {
				if _, err := fmt.Fprintln(cmd.OutOrStdout(), name); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&kingText, "king", "", "the king's `CELL`")
	return cmd
}

func newPositionsCommand(flags *boardFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "positions",
		Short: "Count the ways to fill a board with chessmen",
		Long: `Count the ways to fill a board with 12 kinds of chessmen or empty squares, and those
with exactly one king of each colour. Their ratio bounds the share of legal positions.`,
		Example: "  nqueens board positions --size 6",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			size := cmp.Or(flags.size, board.DefaultSize)
			all, withKings := board.Positions(size)
			// On a large board the ratio is too small for a float64.
			ratio := new(big.Float).SetPrec(64).Quo(new(big.Float).SetInt(withKings), new(big.Float).SetInt(all))
			if flags.asJSON {
				return printJSON(cmd.OutOrStdout(), struct {
					Size      int         `json:"size"`
					Positions string      `json:"positions"`
					WithKings string      `json:"with_kings"`
					Ratio     json.Number `json:"ratio"`
				}{size, all.String(), withKings.String(), json.Number(ratio.Text('g', 15))})
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "positions:               %v\none king of each colour: %v\nratio:                   %s\n",
				all, withKings, ratio.Text('g', 3))
			return err
		},
	}
}
