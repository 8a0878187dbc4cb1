package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

// sequence is an OEIS sequence being counted.
type sequence struct {
	kind     search.Kind
	triangle bool

	cmd     *cobra.Command
	db      *store.DB
	problem problemFlags
	config  worker.Config
}

func newSequenceCommand() *cobra.Command {
	var s sequence
	var compute computeFlags
	var from, to string
	var asJSON bool
	var sequences []string
	list := ""
	offer := func(number, name string) {
		sequences = append(sequences, number+"\t"+name)
		list += fmt.Sprintf("\n  %s  %s", number, name)
	}
	for _, kind := range search.Kinds() {
		offer(kind.Sequence(), string(kind))
	}
	offer(triangleNumber, triangleName)
	cmd := &cobra.Command{
		Use:   "sequence SEQUENCE --to N",
		Short: "Compute terms of an OEIS sequence, as a b-file",
		Long: `Compute terms of an OEIS sequence, and print an "n value" line as each finishes.
Each term is an ordinary, resumable run. SEQUENCE is a number or a name from:
` + list + `

The last is a triangle, whose row N counts the solutions by the first row's column.
Its terms are numbered straight through, and --from and --to give its rows.`,
		Example: `  nqueens sequence A383738 --from 1 --to 18
  nqueens sequence distinct --to 16 > b002562.txt`,
		Args:      oneArgument("an OEIS number such as A000170"),
		ValidArgs: sequences,
		RunE: func(cmd *cobra.Command, args []string) error {
			s.cmd = cmd
			first, last, err := s.parse(args[0], from, to)
			if err != nil {
				return err
			}
			// A term past the method's limit must not come as a surprise after hours.
			hungriest, err := s.problem.hungriest(s.kind, first, last)
			if err != nil {
				return err
			}
			if s.config, err = compute.config(cmd, workload{spec: hungriest}); err != nil {
				return err
			}
			if s.db, err = openStore(cmd); err != nil {
				return err
			}
			defer s.db.Close()
			return s.print(first, last, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&from, "from", "1", "the first board size `N`")
	flags.StringVar(&to, "to", "", "the last board size `N`")
	flags.BoolVar(&asJSON, "json", false, "print the terms' runs as a JSON list, at the end")
	s.problem.registerMethod(cmd)
	compute.register(cmd)
	return cmd
}

// parse reads which sequence is meant, and its first and last board size.
func (s *sequence) parse(name, from, to string) (first, last int, err error) {
	if s.kind, s.triangle = search.All, namesTriangle(name); !s.triangle {
		if s.kind, err = search.ParseSequence(name); err != nil {
			return 0, 0, usageErrorf("%w, %s (%s)", err, triangleNumber, triangleName)
		}
	}
	if !s.cmd.Flags().Changed("to") {
		return 0, 0, misuse(s.cmd, "sequence needs --to N, the last board size")
	}
	size := func(text string) (int, error) {
		// Of these sequences, only A000170 and A033148 begin with the board of no squares.
		if n, err := strconv.Atoi(strings.TrimSpace(text)); err == nil && n == 0 && (s.kind == search.All || s.kind == search.QuarterTurn) && !s.triangle {
			return 0, nil
		}
		return parseN(text, s.kind)
	}
	if first, err = size(from); err != nil {
		return 0, 0, fmt.Errorf("--from: %w", err)
	}
	if last, err = size(to); err != nil {
		return 0, 0, fmt.Errorf("--to: %w", err)
	}
	if first > last {
		return 0, 0, usageErrorf("--from %d is past --to %d", first, last)
	}
	return first, last, nil
}

func (s *sequence) print(first, last int, asJSON bool) error {
	var terms []report.Run
	for n := first; n <= last; n++ {
		index, more, err := s.count(n)
		if err != nil {
			return err
		}
		for i := 0; i < len(more) && !asJSON; i++ {
			if _, err := fmt.Fprintln(s.cmd.OutOrStdout(), index+i, more[i].Count); err != nil {
				return err
			}
		}
		terms = append(terms, more...)
	}
	notePublishedTerms(s.cmd, terms)
	if !asJSON {
		return nil
	}
	return printJSON(s.cmd.OutOrStdout(), terms)
}

// count gives the terms of one board size, and the index of the first.
func (s *sequence) count(n int) (index int, terms []report.Run, err error) {
	problem := search.Problem{N: n, Kind: s.kind}
	switch {
	case n == 0:
		// Placing no queens is the one way to fill no rows. It needs no run.
		return 0, []report.Run{{Problem: problem.String(), Spec: search.Spec{Problem: problem}, State: model.Done, Count: "1"}}, nil
	case s.triangle:
		terms, err = s.countTriangleRow(n)
		return n*(n-1)/2 + 1, terms, err
	}
	term, err := s.countTerm(problem)
	return n, []report.Run{term}, err
}

func (s *sequence) countTerm(problem search.Problem) (report.Run, error) {
	plan, err := s.problem.planFor(problem)
	if err != nil {
		return report.Run{}, err
	}
	run, err := countPlan(s.cmd, s.db, &s.problem, plan, s.config)
	term := report.Summarize(run)
	switch {
	case errors.As(err, new(interruptedError)):
		return term, interruptedError{fmt.Sprintf("the term for %s has %d of %s saved; go on with the same command and --from %d",
			problem, term.TasksDone, wording.Quantity(term.Tasks, "task"), problem.N)}
	case err == nil && term.InQuestion != "":
		return term, inQuestion(term)
	case err == nil && term.Differs():
		return term, disagreement(term)
	}
	return term, err
}

func notePublishedTerms(cmd *cobra.Command, terms []report.Run) {
	var published int64
	var sources []string
	for _, term := range terms {
		if term.Agrees != nil {
			published, sources = published+1, append(sources, search.PublishedSource(term.Spec.Problem))
		}
	}
	if published > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Compared %d of %s with the published values (%s); all agree.\n",
			published, wording.Quantity(int64(len(terms)), "term"), strings.Join(slices.Compact(sources), "; "))
	}
}
