package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/local"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// problemFlags say what to count and how to cut it into tasks.
type problemFlags struct {
	constraintFlags
	method      string
	tasks       int64
	doubleCheck bool
	planVersion int
	given       func(flag string) bool
}

func (f *problemFlags) register(cmd *cobra.Command) {
	f.constraintFlags.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.oneBased, "one-based", false, oneBasedUsage)
	flags.Int64Var(&f.tasks, "tasks", 0, "cut the work into about `K` tasks (default by the size of the work)")
	flags.IntVar(&f.planVersion, "plan-version", 0, "cut the work as this plan `VERSION` does (default the fastest)")
	f.registerMethod(cmd)
}

// registerMethod is for a command that chooses its own problems.
func (f *problemFlags) registerMethod(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.method, "method", string(search.AutoMethod),
		"the `METHOD`: parity, tight for a board with few open cells, auto to choose between those, or the independent prefix")
	cmd.Flags().BoolVar(&f.doubleCheck, "double-check", false,
		"count twice, from different work, and give a total only if both agree (default for over an hour's work with no published term)")
	f.given = cmd.Flags().Changed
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
	spec := search.Spec{Problem: problem, Method: method, TasksWanted: f.tasks, DoubleCheck: f.doubleCheck, Version: f.planVersion}
	plan, err := search.NewPlan(spec)
	if err == nil && f.choosesDoubleCheck() && local.DeservesDoubleCheck(plan) {
		spec.DoubleCheck = true
		plan, err = search.NewPlan(spec)
	}
	if err != nil {
		return nil, usageError{err}
	}
	return plan, nil
}

// choosesDoubleCheck is false for a named plan version that had no such default, so that the command still gives the plan that it gave.
func (f *problemFlags) choosesDoubleCheck() bool {
	return !f.given("double-check") && f.planVersion != 1 && f.planVersion != 2
}

// request is a plan, and what the command line left open about it.
func (f *problemFlags) request(plan *search.Plan) local.Request {
	method, _ := search.ParseMethod(f.method)
	return local.Request{Plan: plan, AnyMethod: method == search.AutoMethod, AnyCheck: f.choosesDoubleCheck(), Version: f.planVersion}
}

func (f *problemFlags) noteDoubleCheck(cmd *cobra.Command, run model.Run) {
	if run.Spec.DoubleCheck && !f.doubleCheck {
		fmt.Fprintf(cmd.ErrOrStderr(), "No published term can check run %d, so it is double-checked. --double-check=false halves the work, and lets a flipped bit go unnoticed.\n", run.ID)
	}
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
