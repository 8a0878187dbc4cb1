package search

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nqueens/nqueens/internal/spelling"
)

// Kind says which solutions are counted.
type Kind string

// The kinds of count.
const (
	All           Kind = "all"             // every solution
	HalfTurn      Kind = "half-turn"       // those unchanged by a 180 degree turn
	QuarterTurn   Kind = "quarter-turn"    // those unchanged by a 90 degree turn
	Distinct      Kind = "distinct"        // up to rotation and reflection
	NonSquareRoot Kind = "non-square-root" // those whose p does not have p(p(i)) = n-1-i throughout
)

// Kinds lists every kind of count.
func Kinds() []Kind { return []Kind{All, HalfTurn, QuarterTurn, Distinct, NonSquareRoot} }

// Sequence is the kind's number in the OEIS.
func (k Kind) Sequence() string {
	switch k {
	case All:
		return "A000170"
	case HalfTurn:
		return "A032522"
	case QuarterTurn:
		return "A033148"
	case Distinct:
		return "A002562"
	case NonSquareRoot:
		return "A383738"
	}
	return ""
}

// Method is a way to count. They share no search code, so each checks the others.
type Method string

// The methods.
const (
	Parity Method = "parity" // counts the black and the white queens apart and multiplies
	Prefix Method = "prefix" // classic backtracking under the first queens placed
	Tight  Method = "tight"  // backtracking on the row or column with the fewest open cells
	// AutoMethod stands for Parity or Tight, whichever suits the problem. A plan holds the real one.
	AutoMethod Method = "auto"
)

// Methods lists every real method.
func Methods() []Method { return []Method{Parity, Prefix, Tight} }

// Kernel is an implementation of a method's inner loops. All give the same subtotals.
type Kernel string

// The kernels.
const (
	Auto   Kernel = "auto"   // the fastest that this processor runs
	Go     Kernel = "go"     // portable and plain
	AVX2   Kernel = "avx2"   // amd64 with AVX2 and BMI2
	AVX512 Kernel = "avx512" // amd64 with AVX-512, as from Ice Lake and Zen 4 on
	NEON   Kernel = "neon"   // arm64
	CUDA   Kernel = "cuda"   // NVIDIA cards, under Linux on amd64; see [Cards]
	// Plain is a second, slower search for the tasks that have no vector kernel, so that a lone machine
	// can check them. It solves all others as Go does.
	Plain Kernel = "plain"
)

// ParseKind reads a kind, whatever its case and separators.
func ParseKind(text string) (Kind, error) { return parseName("kind", text, Kinds()...) }

// ParseMethod reads a method, whatever its case.
func ParseMethod(text string) (Method, error) {
	return parseName("method", text, append([]Method{AutoMethod}, Methods()...)...)
}

// ParseKernel reads a kernel, whatever its case. The processor may still lack it.
func ParseKernel(text string) (Kernel, error) {
	return parseName("kernel", text, slices.Concat([]Kernel{Auto}, AllKernels(), []Kernel{Plain})...)
}

// ParseSequence reads an OEIS number such as A000170, a170 or 170, or the name of a kind.
func ParseSequence(text string) (Kind, error) {
	var known []string
	for _, kind := range Kinds() {
		if spelling.SameSequence(text, kind.Sequence()) || spelling.Same(text, string(kind)) {
			return kind, nil
		}
		known = append(known, fmt.Sprintf("%s (%s)", kind.Sequence(), kind))
	}
	return "", fmt.Errorf("unknown sequence %q: choose one of %s", text, strings.Join(known, ", "))
}

func parseName[Name ~string](what, text string, names ...Name) (Name, error) {
	var known []string
	for _, name := range names {
		if spelling.Same(text, string(name)) {
			return name, nil
		}
		known = append(known, string(name))
	}
	return "", fmt.Errorf("unknown %s %q: choose one of %s", what, text, strings.Join(known, ", "))
}
