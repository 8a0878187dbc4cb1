package main

import (
	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/search"
)

// problemFlags say what to count and how to cut it into tasks.
type problemFlags struct {
	constraintFlags
	method      string
	tasks       int64
	doubleCheck bool
	planVersion int
}

func (f *problemFlags) register(cmd *cobra.Command) {
	f.constraintFlags.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.oneBased, "one-based", false, oneBasedUsage)
	flags.Int64Var(&f.tasks, "tasks", 0, "cut the work into about `K` tasks (default by the size of the work)")
	flags.IntVar(&f.planVersion, "plan-version", 0, "cut the work as this plan `VERSION` does (default the newest)")
	f.registerMethod(cmd)
}

// registerMethod is for a command that chooses its own problems.
func (f *problemFlags) registerMethod(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.method, "method", string(search.AutoMethod),
		"the `METHOD`: parity, tight for a board with few open cells, auto to choose between those, or the independent prefix")
	cmd.Flags().BoolVar(&f.doubleCheck, "double-check", false, "count twice, from different work, and give a total only if both agree")
	completeWith(cmd, "method", append(search.Methods(), search.AutoMethod))
}

// plan makes the plan for a command line. Its errors are usage errors.
func (f *problemFlags) plan(cmd *cobra.Command, args []string) (*search.Plan, error) {
	problem, err := f.problem(cmd, args)
	if err != nil {
		return nil, err
	}
	return f.planFor(problem)
}

func (f *problemFlags) planFor(problem search.Problem) (*search.Plan, error) {
	method, err := search.ParseMethod(f.method)
	if err != nil {
		return nil, usageError{err}
	}
	plan, err := search.NewPlan(search.Spec{Problem: problem, Method: method, TasksWanted: f.tasks, DoubleCheck: f.doubleCheck, Version: f.planVersion})
	if err != nil {
		return nil, usageError{err}
	}
	return plan, nil
}

// passedOver gives the spec by the method that auto could have chosen instead. An earlier release may have begun the count by that.
func (f *problemFlags) passedOver(plan *search.Plan) (spec search.Spec, exists bool) {
	method, _ := search.ParseMethod(f.method)
	spec = plan.Spec()
	if spec.Version = f.planVersion; spec.Method == search.Parity {
		spec.Method = search.Tight
	} else {
		spec.Method = search.Parity
	}
	return spec, method == search.AutoMethod && spec.N <= search.MaxN && len(spec.Queens)+len(spec.Blocked) > 0 && spec.Version != 1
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
