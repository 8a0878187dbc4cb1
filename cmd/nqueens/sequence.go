package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

func newSequenceCommand() *cobra.Command {
	var problem problemFlags
	var compute computeFlags
	var from, to string
	var sequences []string
	list := ""
	for _, kind := range search.Kinds() {
		sequences = append(sequences, kind.Sequence()+"\t"+string(kind))
		list += fmt.Sprintf("\n  %s  %s", kind.Sequence(), kind)
	}
	cmd := &cobra.Command{
		Use:   "sequence SEQUENCE --to N",
		Short: "Compute terms of an OEIS sequence, as a b-file",
		Long: `Compute terms of an OEIS sequence, and print an "n value" line as each finishes.
Each term is an ordinary, resumable run. SEQUENCE is a number or a name from:
` + list,
		Example: `  nqueens sequence A383738 --from 1 --to 18
  nqueens sequence distinct --to 16 > b002562.txt`,
		Args:      oneArgument("an OEIS number such as A000170"),
		ValidArgs: sequences,
		RunE: func(cmd *cobra.Command, args []string) error {
			kind, err := search.ParseSequence(args[0])
			if err != nil {
				return usageError{err}
			}
			problem.kind = string(kind)
			first, err := parseN(from)
			if err != nil {
				return fmt.Errorf("--from: %w", err)
			}
			last, err := parseN(to)
			if err != nil {
				return fmt.Errorf("--to: %w", err)
			}
			if first > last {
				return usageErrorf("--from %d is past --to %d", first, last)
			}
			config, err := compute.config()
			if err != nil {
				return err
			}
			st, err := openStore(cmd)
			if err != nil {
				return err
			}
			defer st.Close()
			for n := first; n <= last; n++ {
				if err := printTerm(cmd, st, problem, n, config); err != nil {
					return err
				}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&from, "from", "1", "the first `N`")
	flags.StringVar(&to, "to", "", "the last `N`")
	flags.StringVar(&problem.method, "method", string(search.Parity), "parity, or the slower and independent prefix")
	flags.BoolVar(&problem.doubleCheck, "double-check", false, "count each term twice, from different work")
	completeWith(cmd, "method", []search.Method{search.Parity, search.Prefix})
	compute.register(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	return cmd
}

func printTerm(cmd *cobra.Command, st *store.Store, problem problemFlags, n int, config worker.Config) error {
	plan, err := problem.plan(strconv.Itoa(n))
	if err != nil {
		return err
	}
	run, err := countPlan(cmd, st, plan, config)
	if err != nil {
		return err
	}
	if published, known := search.Published(run.Spec.Problem); known && run.Total.Cmp(published) != 0 {
		return disagreement(run.ID, run.Total.String(), published.String())
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), n, run.Total)
	return err
}
