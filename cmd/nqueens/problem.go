package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/search"
)

// problemFlags say what to count and how to cut it into tasks.
type problemFlags struct {
	kind, method  string
	queens, block []string
	tasks         int64
	doubleCheck   bool
	planVersion   int
}

func (f *problemFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.kind, "kind", string(search.All), "the `KIND` of solutions: all, half-turn, quarter-turn, distinct or non-square-root")
	flags.StringArrayVar(&f.queens, "queens", nil, "fix queens on these `CELLS`, or on those in @FILE")
	flags.StringArrayVar(&f.block, "block", nil, "forbid these `CELLS`, or those in @FILE")
	flags.Int64Var(&f.tasks, "tasks", 0, "cut the work into about `K` tasks (default by the size of the work)")
	flags.IntVar(&f.planVersion, "plan-version", 0, "cut the work as this plan `VERSION` does (default the newest)")
	completeWith(cmd, "kind", search.Kinds())
	f.registerMethod(cmd)
}

// registerMethod is for a command that chooses its own problems.
func (f *problemFlags) registerMethod(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.method, "method", string(search.Parity), "the `METHOD`: parity, or the slower and independent prefix")
	cmd.Flags().BoolVar(&f.doubleCheck, "double-check", false, "count twice, from different work, and give a total only if both agree")
	completeWith(cmd, "method", []search.Method{search.Parity, search.Prefix})
}

// plan makes the plan for a board size as typed. Its errors are usage errors.
func (f *problemFlags) plan(size string) (*search.Plan, error) {
	kind, err := search.ParseKind(f.kind)
	if err != nil {
		return nil, usageError{err}
	}
	n, err := parseN(size, kind)
	if err != nil {
		return nil, err
	}
	spec, err := f.spec(n, kind)
	if err != nil {
		return nil, usageError{err}
	}
	plan, err := search.NewPlan(spec)
	if err != nil {
		return nil, usageError{err}
	}
	return plan, nil
}

func (f *problemFlags) spec(n int, kind search.Kind) (spec search.Spec, err error) {
	spec = search.Spec{Problem: search.Problem{N: n, Kind: kind}, TasksWanted: f.tasks, DoubleCheck: f.doubleCheck, Version: f.planVersion}
	if spec.Method, err = search.ParseMethod(f.method); err != nil {
		return spec, err
	}
	spec.Queens, spec.Blocked, err = readConstraints(f.queens, f.block, n)
	return spec, err
}

func parseN(text string, kind search.Kind) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 1 || n > kind.MaxN() {
		return 0, usageErrorf("the board size must be a whole number from 1 to %d, not %q, for kind %s", kind.MaxN(), text, kind)
	}
	return n, nil
}

// completeWith offers a flag's values to the shell.
func completeWith[T ~string](cmd *cobra.Command, flag string, values []T) {
	choices := make([]string, len(values))
	for i, value := range values {
		choices[i] = string(value)
	}
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
