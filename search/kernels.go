package search

import (
	"errors"
	"fmt"
	"sync"

	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

// kernelRow is a row of the table of kernels.
type kernelRow struct {
	name Kernel
	// slowdown is about how many times as long it takes as AVX2, on a task that has vector kernels.
	slowdown float64
	onCard   bool
	vectors  *vector.Instructions // nil if it needs none
}

// kernelTable has every kernel, whether or not it can run here, fastest first. The last runs anywhere.
var kernelTable = []kernelRow{
	{name: CUDA, slowdown: 1.0 / 500, onCard: true},
	{name: AVX512, slowdown: 0.5, vectors: vector.AVX512},
	{name: AVX2, slowdown: 1, vectors: vector.AVX2},
	{name: NEON, slowdown: 1, vectors: vector.NEON},
	{name: Go, slowdown: 25},
}

// row takes a kernel that the table lacks, such as a newer release's, for an ordinary one.
func (k Kernel) row() (row kernelRow, known bool) {
	for _, row := range kernelTable {
		if row.name == k || row.name == Go && k == Plain {
			return row, true
		}
	}
	return kernelRow{name: k, slowdown: 1}, false
}

// OnCard reports whether the kernel runs on cards. The time of its tasks is then a card's, not a core's.
func (k Kernel) OnCard() bool {
	row, _ := k.row()
	return row.onCard
}

// Unavailable says why the kernel cannot run here, and is nil if it can.
func (k Kernel) Unavailable() error {
	var reason error
	switch row, known := k.row(); {
	case k == Auto:
	case !known:
		reason = errors.New("there is none of that name")
	case row.onCard:
		_, reason = Devices()
	case row.vectors != nil:
		reason = row.vectors.Unavailable()
	}
	if reason != nil {
		return fmt.Errorf("this machine cannot run the %s kernel: %w; its fastest is %s", k, reason, fastestKernel())
	}
	return nil
}

// Kernels lists the kernels that this processor and build can run, fastest first. Those
// of cards are not among them, since a card is used only when it is asked for.
func Kernels() (available []Kernel) {
	for _, row := range kernelTable {
		if !row.onCard && (row.vectors == nil || row.vectors.Unavailable() == nil) {
			available = append(available, row.name)
		}
	}
	return available
}

var fastestKernel = sync.OnceValue(func() Kernel { return Kernels()[0] })

// AllKernels lists every kernel, whether or not it can run here.
func AllKernels() (all []Kernel) {
	for _, row := range kernelTable {
		all = append(all, row.name)
	}
	return all
}

// KernelsFor lists the processor's kernels that solve a task by different code, fastest first.
func KernelsFor(plan *Plan, task int64) []Kernel {
	if plan.needsOf(task).PlainSlowdown > 0 {
		return []Kernel{Go, Plain}
	}
	return Kernels()
}

// For is the kernel whose code solves a task when this one is asked to. Only tasks of tiles
// have vector kernels, and only those of the whole board go to a card.
func (k Kernel) For(plan *Plan, task int64) Kernel { return k.serving(plan.needsOf(task)) }

// MainFor is For the tasks of a plan's first part, which is its largest.
func (k Kernel) MainFor(plan *Plan) Kernel { return k.serving(plan.parts[0].split.Needs()) }

func (k Kernel) serving(needs method.Needs) Kernel {
	switch {
	case (needs.PlainSlowdown > 0) != (k == Plain):
		return Go
	case k == Auto || k.OnCard() && !needs.Cards:
		return fastestKernel()
	}
	return k
}

// needsOf is the zero value if the plan has no such task.
func (p *Plan) needsOf(task int64) method.Needs {
	if p.check(task) != nil {
		return method.Needs{}
	}
	return p.parts[p.PartOf(task)].split.Needs()
}

// RoughSlowdown is about how many times longer a task takes on one kernel than on another.
func RoughSlowdown(plan *Plan, task int64, on, than Kernel) float64 {
	needs := plan.needsOf(task)
	return on.slowdown(needs) / than.slowdown(needs)
}

func (k Kernel) slowdown(needs method.Needs) float64 {
	switch {
	case needs.PlainSlowdown > 0 && k == Plain:
		return needs.PlainSlowdown
	case needs.PlainSlowdown > 0:
		return 1
	case k.OnCard():
		k = k.serving(needs)
	}
	row, _ := k.row()
	return row.slowdown
}
