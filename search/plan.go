package search

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"golang.org/x/sync/errgroup"
)

// PlanVersion is the newest plan version. Any change to what a task means, or to
// how many there are, needs a new version; the old ones must keep working.
const PlanVersion = 3

// fastestVersion has the rolled board, which version 3 adds, from the size at which it gains.
func fastestVersion(p Problem) int {
	const smallestRolled, lastUnrolled = 26, 2
	if p.N < smallestRolled {
		return lastUnrolled
	}
	return PlanVersion
}

const maxTasksWanted = 1_000_000_000

// ErrUnknownVersion means that a plan comes from a newer release.
var ErrUnknownVersion = errors.New("unknown plan version")

// Spec is everything that a plan depends on.
type Spec struct {
	Problem
	Method      Method `json:"method"`       // Parity if empty
	TasksWanted int64  `json:"tasks_wanted"` // about how many tasks; 0 lets the plan choose
	DoubleCheck bool   `json:"double_check"` // count twice, from different work
	Version     int    `json:"plan_version"` // the fastest for the problem if 0
}

func (s Spec) normalize() (Spec, error) {
	if s.Version = cmp.Or(s.Version, fastestVersion(s.Problem)); s.Version < 1 || s.Version > PlanVersion {
		return Spec{}, fmt.Errorf("%w %d: this release knows versions 1 to %d", ErrUnknownVersion, s.Version, PlanVersion)
	}
	if s.TasksWanted < 0 || s.TasksWanted > maxTasksWanted {
		return Spec{}, fmt.Errorf("the number of tasks must be from 1 to %d, not %d", maxTasksWanted, s.TasksWanted)
	}
	var err error
	if s.Method, err = ParseMethod(string(cmp.Or(s.Method, Parity))); err != nil {
		return Spec{}, err
	}
	if s.Problem, err = s.Normalize(); err != nil {
		return Spec{}, err
	}
	if s.Method == AutoMethod {
		s.Method = s.suitedMethod()
	}
	switch {
	case s.N > MaxN && s.Version == 1:
		return Spec{}, fmt.Errorf("n must be from 1 to %d, not %d, for plan version 1", MaxN, s.N)
	case s.N > MaxN && s.Method == Prefix:
		return Spec{}, fmt.Errorf("n must be from 1 to %d, not %d, for the prefix method", MaxN, s.N)
	case s.N > MaxN && s.Method == Parity && !s.emptyBoard():
		return Spec{}, fmt.Errorf("n must be from 1 to %d, not %d, with fixed queens or blocked cells and the parity method", MaxN, s.N)
	case s.N > MaxTightN && s.Method == Tight:
		return Spec{}, fmt.Errorf("n must be from 1 to %d, not %d, for the tight method", MaxTightN, s.N)
	case s.Method == Tight && s.Version == 1:
		return Spec{}, errors.New("the tight method needs plan version 2")
	}
	s.Version = s.oldestVersion()
	return s, nil
}

// Plan cuts a problem into numbered tasks. It is a pure function of its Spec, and
// safe for concurrent use.
//
// Task numbers follow a fixed pseudo-random order across all parts, so any run of
// consecutive numbers, or any residue class, is a fair sample of the work.
type Plan struct {
	spec        Spec
	parts       []part
	divisor     int64
	order       shuffle
	fingerprint string
}

// NewPlan checks the spec and makes its plan.
func NewPlan(spec Spec) (*Plan, error) {
	spec, err := spec.normalize()
	if err != nil {
		return nil, err
	}
	plan := &Plan{spec: spec}
	plan.parts, plan.divisor = makeParts(spec)
	var tasks int64
	for _, part := range plan.parts {
		tasks += part.Tasks
	}
	plan.order, plan.fingerprint = newShuffle(tasks), plan.hash()
	return plan, nil
}

// Spec is the plan's spec in canonical form, with defaults filled in. Its Version is the
// oldest that has the same tasks, so that as many releases as possible can count them.
func (p *Plan) Spec() Spec { return p.spec }

// Tasks is the number of tasks, at least 1. They are numbered from 0.
func (p *Plan) Tasks() int64 { return p.order.size }

// Parts lists the sums that make up the total.
func (p *Plan) Parts() []Part {
	parts := make([]Part, len(p.parts))
	for i, part := range p.parts {
		parts[i] = part.Part
	}
	return parts
}

// Divisor divides the weighted sum of one pass's parts to give the total.
func (p *Plan) Divisor() int64 { return p.divisor }

// PartOf is the index in Parts of the part that a task adds to. It panics if the
// plan has no such task.
func (p *Plan) PartOf(task int64) int {
	index, _ := p.locate(task)
	return index
}

// locate finds a task's part, and its number within that part.
func (p *Plan) locate(task int64) (index int, chunk int64) {
	if err := p.check(task); err != nil {
		panic(err)
	}
	for chunk = p.order.at(task); chunk >= p.parts[index].Tasks; index++ {
		chunk -= p.parts[index].Tasks
	}
	return index, chunk
}

func (p *Plan) check(task int64) error {
	if task < 0 || task >= p.Tasks() {
		return fmt.Errorf("task %d is out of range: the plan has tasks 0 to %d", task, p.Tasks()-1)
	}
	return nil
}

// Describe says in a line, for people, what work a task is.
func (p *Plan) Describe(task int64) string {
	if err := p.check(task); err != nil {
		return err.Error()
	}
	index, chunk := p.locate(task)
	part := p.parts[index]
	return fmt.Sprintf("pass %d, %s, chunk %d of %d: %s", part.Pass, part.Kind, chunk, part.Tasks, part.split.Describe(chunk))
}

// CheckWeights confirms, at the plan's own size, that the weights of the states which it counts add
// up to the number of all states. It takes seconds on the largest boards, and gives nil for a method
// that has no states. A failure is an ErrSelfCheck.
func (p *Plan) CheckWeights(ctx context.Context) error {
	checks, ctx := errgroup.WithContext(ctx)
	for _, part := range p.parts {
		checks.Go(func() error { return part.split.CheckWeights(ctx) })
	}
	return checks.Wait()
}

// Fingerprint is equal for two plans exactly when their tasks mean the same.
func (p *Plan) Fingerprint() string { return p.fingerprint }

func (p *Plan) hash() string {
	var text strings.Builder
	s := p.spec
	fmt.Fprintf(&text, "nqueens plan %d\nn %d\nkind %s\nmethod %s\n", s.Version, s.N, s.Kind, s.Method)
	for _, cell := range s.Queens {
		fmt.Fprintf(&text, "queen %d %d\n", cell.Row, cell.Col)
	}
	for _, cell := range s.Blocked {
		fmt.Fprintf(&text, "blocked %d %d\n", cell.Row, cell.Col)
	}
	for _, part := range p.parts {
		fmt.Fprintf(&text, "part %d %s %d\n", part.Pass, part.Kind, part.Tasks)
	}
	sum := sha256.Sum256([]byte(text.String()))
	return fmt.Sprintf("%x", sum[:16])
}

// MismatchError means that the two passes of a double check gave different totals.
type MismatchError struct {
	// First and Second are the passes' weighted sums, before division by the plan's Divisor.
	First, Second *big.Int
}

func (e *MismatchError) Error() string {
	return fmt.Sprintf("the double check failed: the first pass sums to %s and the second to %s", e.First, e.Second)
}

// Total combines the parts' sums, given in the order of Parts, into the count.
func (p *Plan) Total(partSums []*big.Int) (*big.Int, error) {
	if len(partSums) != len(p.parts) {
		return nil, fmt.Errorf("the plan has %d parts, not %d", len(p.parts), len(partSums))
	}
	passes := [2]*big.Int{new(big.Int), new(big.Int)}
	for i, part := range p.parts {
		passes[part.Pass].Add(passes[part.Pass], new(big.Int).Mul(partSums[i], big.NewInt(part.Coefficient)))
	}
	if p.spec.DoubleCheck && passes[0].Cmp(passes[1]) != 0 {
		return nil, &MismatchError{First: passes[0], Second: passes[1]}
	}
	total, remainder := new(big.Int).QuoRem(passes[0], big.NewInt(p.divisor), new(big.Int))
	if remainder.Sign() != 0 || total.Sign() < 0 {
		return nil, fmt.Errorf("a subtotal is wrong: the parts sum to %s, which is not %d times a count", passes[0], p.divisor)
	}
	return total, nil
}
