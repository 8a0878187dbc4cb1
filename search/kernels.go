package search

import (
	"fmt"
	"slices"

	"github.com/nqueens/nqueens/search/internal/pairing"
	"github.com/nqueens/nqueens/search/internal/parity"
	"github.com/nqueens/nqueens/search/internal/prefix"
	"github.com/nqueens/nqueens/search/internal/tight"
)

// Kernels lists the kernels that this processor and build can run, fastest first. CUDA is
// not among them, since a card is used only when it is asked for.
func Kernels() (available []Kernel) {
	for _, k := range parity.Kernels {
		if k.OnProcessor() {
			available = append(available, Kernel(k.Name))
		}
	}
	return available
}

func fastestKernel() parity.Kernel {
	return parity.Kernels[slices.IndexFunc(parity.Kernels, parity.Kernel.OnProcessor)]
}

// AllKernels lists every kernel, whether or not it can run here.
func AllKernels() (all []Kernel) {
	for _, k := range parity.Kernels {
		all = append(all, Kernel(k.Name))
	}
	return all
}

func cannotRun(kernel Kernel, reason error) error {
	return fmt.Errorf("this machine cannot run the %s kernel: %w; its fastest is %s", kernel, reason, Kernels()[0])
}

// KernelsFor lists the processor's kernels that solve a task by different code, fastest first.
func KernelsFor(plan *Plan, task int64) []Kernel {
	if plan.plainSlowdown(task) > 0 {
		return []Kernel{Go, Plain}
	}
	return Kernels()
}

// For is the kernel whose code solves a task when this one is asked to. Only tasks of tiles
// have vector kernels, and only those of the whole board go to a card.
func (k Kernel) For(plan *Plan, task int64) Kernel {
	if (plan.plainSlowdown(task) > 0) != (k == Plain) {
		return Go
	}
	if _, wholeBoard := plan.splitOf(task).(*parity.Split); k == Auto || k == CUDA && !wholeBoard {
		return Kernels()[0]
	}
	return k
}

// splitOf is nil if the plan has no such task.
func (p *Plan) splitOf(task int64) split {
	if p.check(task) != nil {
		return nil
	}
	return p.parts[p.PartOf(task)].split
}

// plainSlowdown is about how much slower Plain is than Go, and 0 for a task that has vector kernels instead.
func (p *Plan) plainSlowdown(task int64) float64 {
	switch p.splitOf(task).(type) {
	case *prefix.Split, *tight.Split:
		return 5
	case *pairing.Split:
		return 50
	}
	return 0
}

// RoughSlowdown is about how many times longer a task takes on one kernel than on another.
func RoughSlowdown(plan *Plan, task int64, on, than Kernel) float64 {
	cost := func(k Kernel) float64 {
		if k == CUDA {
			k = k.For(plan, task)
		}
		switch {
		case plan.plainSlowdown(task) > 0 && k == Plain:
			return plan.plainSlowdown(task)
		case plan.plainSlowdown(task) > 0:
			return 1
		case k == CUDA:
			return 1.0 / 500
		case k == AVX512:
			return 0.5
		case k == Go || k == Plain:
			return 25
		}
		return 1
	}
	return cost(on) / cost(than)
}
