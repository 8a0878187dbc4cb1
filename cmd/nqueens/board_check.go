package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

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

// mostCheckedMiB holds all the solutions of n=14.
const mostCheckedMiB = 32

func newCheckCommand(flags *boardFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "check [CELLS]",
		Short: "Check solutions, and give their symmetry classes",
		Long: `Check a solution, and give its symmetry class. Exits 1 if it is not a solution.
Several boards, such as one on each line, are each checked. Without CELLS it reads a pipe.

` + cellsHelp,
		Example: `  nqueens board check h7 g5 f3 e1 d6 c8 b2 a4
  nqueens board check 1,4,2,0,3
  nqueens board solutions 8 | nqueens board check`,
		RunE: func(cmd *cobra.Command, args []string) error {
			boards, err := boardsToCheck(cmd, flags.reader(), args)
			if err != nil {
				return err
			}
			reports := make([]checkReport, len(boards))
			for i, diagram := range boards {
				reports[i] = checkPlacement(diagram.Placement)
			}
			switch out := cmd.OutOrStdout(); {
			case len(reports) == 1 && flags.asJSON:
				err = printJSON(out, reports[0])
			case len(reports) == 1:
				_, err = io.WriteString(out, reports[0].text())
			case flags.asJSON:
				err = printJSON(out, reports)
			default:
				err = printChecks(out, cmd.ErrOrStderr(), reports)
			}
			if err == nil && slices.ContainsFunc(reports, func(r checkReport) bool { return !r.Valid }) {
				return errReported
			}
			return err
		},
	}
}

func boardsToCheck(cmd *cobra.Command, reader board.Reader, args []string) ([]board.Diagram, error) {
	arg := strings.Join(args, " ")
	if len(args) == 0 && term.IsTerminal(int(os.Stdin.Fd())) {
		return nil, someArguments(someCells)(cmd, args)
	}
	if len(args) == 0 || arg == standardInput {
		arg = "@" + standardInput
	}
	boards, err := readBoards(&input{cmd: cmd, mostMiB: mostCheckedMiB}, reader, arg, board.Reader.ReadAll)
	switch {
	case len(args) == 0 && errors.Is(err, errNoCells):
		return nil, someArguments(someCells)(cmd, args)
	case err != nil:
		return nil, usageError{err}
	}
	return boards, nil
}

// printChecks gives each board a line.
func printChecks(out, notes io.Writer, reports []checkReport) error {
	lines, valid := bufio.NewWriter(out), 0
	for i, report := range reports {
		fmt.Fprintf(lines, "board %d: %s\n", i+1, strings.ReplaceAll(strings.TrimSpace(report.text()), "\n", "; "))
		if report.Valid {
			valid++
		}
	}
	err := lines.Flush()
	fmt.Fprintf(notes, "Solutions: %d of %d boards.\n", valid, len(reports))
	return err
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
