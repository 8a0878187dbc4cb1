package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/board"
)

// A crowded board has millions of attacking pairs. Any placement of up to 447 queens stays under this.
const maxAttacksListed = 100_000

type checkReport struct {
	Size       int            `json:"size"`
	Queens     []string       `json:"queens"`
	Valid      bool           `json:"valid"`
	Symmetry   board.Symmetry `json:"symmetry,omitempty"`
	SquareRoot bool           `json:"square_root"`
	Attacks    []attackReport `json:"attacks"`
	Truncated  bool           `json:"attacks_truncated,omitempty"`
}

type attackReport struct {
	A    string     `json:"a"`
	B    string     `json:"b"`
	Line board.Line `json:"line"`
}

func newCheckCommand(flags *boardFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "check CELLS",
		Short: "Check a solution, and give its symmetry class",
		Long:  "Check a solution, and give its symmetry class. Exits 1 if it is not a solution.\n\n" + cellsHelp,
		Example: `  nqueens board check h7 g5 f3 e1 d6 c8 b2 a4
  nqueens board check 1,4,2,0,3`,
		Args: someArguments(someCells),
		RunE: func(cmd *cobra.Command, args []string) error {
			queens, err := flags.placement(args)
			if err != nil {
				return err
			}
			report := checkPlacement(queens)
			if flags.asJSON {
				err = printJSON(cmd.OutOrStdout(), report)
			} else {
				_, err = io.WriteString(cmd.OutOrStdout(), report.text())
			}
			if err == nil && !report.Valid {
				return errReported
			}
			return err
		},
	}
}

func checkPlacement(p board.Placement) checkReport {
	report := checkReport{Size: p.Size, Queens: cellNames(p, p.Cells), Valid: p.IsSolution(), Attacks: []attackReport{}}
	if report.Valid {
		report.Symmetry, report.SquareRoot = p.Symmetry(), p.IsSquareRoot()
	}
	for attack := range p.Attacks() {
		if report.Truncated = len(report.Attacks) == maxAttacksListed; report.Truncated {
			break
		}
		report.Attacks = append(report.Attacks, nameAttack(p, attack))
	}
	return report
}

func (r checkReport) text() string {
	if r.Valid {
		answer := "no"
		if r.SquareRoot {
			answer = "yes"
		}
		return fmt.Sprintf("valid solution for n=%d\nsymmetry: %s\nsquare root: %s\n", r.Size, r.Symmetry, answer)
	}
	lines := []string{fmt.Sprintf("not a solution for n=%d", r.Size)}
	if len(r.Queens) != r.Size {
		lines = append(lines, fmt.Sprintf("queens: %d, but the %dx%[2]d board needs %[2]d (--size sets the board)", len(r.Queens), r.Size))
	}
	for _, attack := range r.Attacks {
		lines = append(lines, attack.String())
	}
	if r.Truncated {
		lines = append(lines, "and more pairs")
	}
	return strings.Join(lines, "\n") + "\n"
}

func nameAttack(p board.Placement, a board.Attack) attackReport {
	return attackReport{A: p.Name(a.A), B: p.Name(a.B), Line: a.Line}
}

func (a attackReport) String() string {
	return fmt.Sprintf("%s and %s attack each other along a %s", a.A, a.B, a.Line)
}
