package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/database"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/work"
	"github.com/nqueens/nqueens/search"
)

func newSequenceCommand() *cobra.Command {
	var problem problemFlags
	var compute computeFlags
	var from, to string
	var asJSON bool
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
			if !cmd.Flags().Changed("to") {
				return misuse(cmd, "sequence needs --to N, the last term")
			}
			first, err := parseN(from, kind)
			if err != nil {
				return fmt.Errorf("--from: %w", err)
			}
			last, err := parseN(to, kind)
			if err != nil {
				return fmt.Errorf("--to: %w", err)
			}
			if first > last {
				return usageErrorf("--from %d is past --to %d", first, last)
			}
			// A term past the method's limit must not come as a surprise after hours.
			largest, err := problem.plan(to)
			if err != nil {
				return err
			}
			config, err := compute.config(cmd, workload{spec: new(largest.Spec())})
			if err != nil {
				return err
			}
			db, err := openStore(cmd)
			if err != nil {
				return err
			}
			defer db.Close()
			var terms []report.Run
			for n := first; n <= last; n++ {
				term, err := countTerm(cmd, db, problem, n, config)
				if err == nil && !asJSON {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), n, term.Count)
				}
				if err != nil {
					return err
				}
				terms = append(terms, term)
			}
			notePublishedTerms(cmd, terms)
			if !asJSON {
				return nil
			}
			return printJSON(cmd.OutOrStdout(), terms)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&from, "from", "1", "the first `N`")
	flags.StringVar(&to, "to", "", "the last `N`")
	flags.BoolVar(&asJSON, "json", false, "print the terms' runs as a JSON list, at the end")
	problem.registerMethod(cmd)
	compute.register(cmd)
	return cmd
}

func countTerm(cmd *cobra.Command, db *database.DB, problem problemFlags, n int, config work.Config) (report.Run, error) {
	plan, err := problem.plan(strconv.Itoa(n))
	if err != nil {
		return report.Run{}, err
	}
	run, err := countPlan(cmd, db, plan, config)
	term := report.Summarize(run)
	switch {
	case errors.As(err, new(interruptedError)):
		return term, interruptedError{fmt.Sprintf("term %d has %d of %s saved; go on with the same command and --from %[1]d",
			n, term.TasksDone, report.Quantity(term.Tasks, "task"))}
	case err == nil && term.InQuestion != "":
		return term, inQuestion(term)
	case err == nil && term.Agrees != nil && !*term.Agrees:
		return term, disagreement(run.ID, term.Count, term.Published)
	}
	return term, err
}

func notePublishedTerms(cmd *cobra.Command, terms []report.Run) {
	var published int64
	for _, term := range terms {
		if term.Agrees != nil {
			published++
		}
	}
	if published > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Compared %d of %s with the published values (OEIS %s); all agree.\n",
			published, report.Quantity(int64(len(terms)), "term"), terms[0].Kind.Sequence())
	}
}
