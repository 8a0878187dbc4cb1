package report

import (
	"cmp"
	"fmt"
	"math/big"

	"github.com/nqueens/nqueens/search"
)

// Comparison sets a count beside what others have found. Each Agrees is set when there is both a count and their value.
type Comparison struct {
	Published string `json:"published,omitempty"`
	Agrees    *bool  `json:"agrees_with_published,omitempty"`
	// Reported is a value that rests on one program.
	Reported           string `json:"reported,omitempty"`
	AgreesWithReported *bool  `json:"agrees_with_reported,omitempty"`
	Source             string `json:"source,omitempty"`
}

// Compare takes a nil count if there is none yet.
func Compare(problem search.Problem, count *big.Int) (c Comparison) {
	agrees := func(other *big.Int) *bool {
		if count == nil {
			return nil
		}
		return new(count.Cmp(other) == 0)
	}
	if published, ok := search.Published(problem); ok {
		c.Published, c.Agrees, c.Source = published.String(), agrees(published), search.PublishedSource(problem)
	} else if reported, source, ok := search.Reported(problem); ok {
		c.Reported, c.AgreesWithReported, c.Source = reported.String(), agrees(reported), source
	}
	return c
}

// Made reports whether there was both a count and a value to compare it with.
func (c Comparison) Made() bool { return c.Agrees != nil || c.AgreesWithReported != nil }

// Differs reports whether the count is not the other value.
func (c Comparison) Differs() bool { return c.Made() && !*cmp.Or(c.Agrees, c.AgreesWithReported) }

// Finding says how the comparison came out, to follow a subject such as "the result".
func (c Comparison) Finding() string {
	what := "the published value"
	if c.Reported != "" {
		what = "the value reported by one program"
	}
	if c.Differs() {
		return fmt.Sprintf("disagrees with %s %s%s (%s)", what, c.Published, c.Reported, c.Source)
	}
	return fmt.Sprintf("agrees with %s (%s)", what, c.Source)
}
