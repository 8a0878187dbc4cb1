package worker

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/cputime"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// thread is the solvers that one task at a time may use. Each has passed a self-check.
type thread map[search.Kernel]Solver

func (w *Worker) solver(ctx context.Context, t thread, kernel search.Kernel) (Solver, error) {
	if solver, ok := t[kernel]; ok {
		return solver, nil
	}
	solver, err := w.NewSolver(kernel)
	if err != nil {
		return nil, err
	}
	if err := solver.SelfCheck(ctx); err != nil {
		return nil, err
	}
	t[kernel] = solver
	return solver, nil
}

// KernelFor is the kernel that the worker would make a solver of for a job.
func (w *Worker) KernelFor(job Assignment) search.Kernel {
	if len(job.Tried) == 0 {
		return w.kernel
	}
	kernels, usual := search.KernelsFor(job.Plan, job.Task), w.kernel.For(job.Plan, job.Task)
	kernels = slices.Insert(slices.DeleteFunc(kernels, func(k search.Kernel) bool { return k == usual }), 0, usual)
	if chosen := rules.Kernel(kernels, w.Host, job.Tried, job.DoubtKernels); chosen != usual {
		return chosen
	}
	return w.kernel
}

func (w *Worker) solve(ctx context.Context, t thread, job Assignment) (answer model.Answer, err error) {
	if err := w.Memory.Admit(job.Plan); err != nil {
		return answer, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the solver panicked: %v", cause)
		}
		if err != nil {
			// Nothing that was left half done may reach the next task.
			clear(t)
		}
		if w.OnTask != nil && ctx.Err() == nil {
			w.OnTask(answer.CPU, err)
		}
	}()
	solver, err := w.solver(ctx, t, w.KernelFor(job))
	if err != nil {
		return answer, err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start, onCards, began := cputime.Thread(), solver.CardTime(), time.Now()
	subtotal, err := solver.Solve(ctx, job.Plan, job.Task)
	answer = model.Answer{
		Task: job.Task, Round: job.Round, Origin: model.FromJob, Subtotal: subtotal,
		Host: w.Host, Kernel: solver.Kernel(job.Plan, job.Task), Build: w.build,
		CPU: cmp.Or(solver.CardTime()-onCards, cputime.Thread()-start), Wall: time.Since(began),
	}
	switch answer.Card = model.CardOf(answer.Kernel, solver.CardModel()); {
	case err != nil:
	case subtotal == nil || subtotal.Sign() < 0 || model.CheckSubtotal(job.Plan.Spec().N, job.Task, subtotal) != nil:
		err = fmt.Errorf("the solver gave the impossible subtotal %v", subtotal)
	default:
		answer.Checksum = model.Checksum(job.Plan.Fingerprint(), job.Task, subtotal)
	}
	return answer, err
}
