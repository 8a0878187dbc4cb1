package search

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"time"

	"golang.org/x/sync/errgroup"
)

// With fewer samples that hold a solution, their scatter cannot be judged.
const fewestHits = 10

// Estimate is what a plan would count, and what that would cost.
type Estimate struct {
	Count     *big.Int
	Low, High *big.Int // the 95% interval; 0 and a sure bound if samples met too few solutions
	Exact     bool     // the whole plan was solved
	// CPUSeconds is for the whole plan, on this machine and the solvers' kernel. For the CUDA kernel it is the time of one card.
	CPUSeconds float64
	// The numbers of random pieces behind Count and CPUSeconds; 0 if Exact.
	CountSamples, TimeSamples int
}

// Estimate solves random pieces of the plan for about the given time, on a thread
// for each solver. If the whole plan fits in that time, it solves that instead.
func (p *Plan) Estimate(ctx context.Context, limit time.Duration, solvers ...*Solver) (Estimate, error) {
	if len(solvers) == 0 {
		return Estimate{}, errors.New("an estimate needs a solver")
	}
	start := time.Now()
	checks, checking := errgroup.WithContext(ctx)
	for _, solver := range solvers {
		checks.Go(func() error { return cmp.Or(solver.SelfCheck(checking), solver.CheckFor(checking, p)) })
	}
	if err := checks.Wait(); err != nil {
		return Estimate{}, err
	}
	after := func(share float64) time.Time { return start.Add(time.Duration(share * float64(limit))) }
	atOnce := min(int64(len(solvers)), p.Tasks())
	if solvers[0].kernel.MainFor(p).OnCard() {
		atOnce = min(atOnce, int64(solvers[0].thread.Cards.Count()))
	}
	fits := func(cpuSeconds float64, end time.Time) bool {
		return cpuSeconds < time.Until(end).Seconds()*float64(atOnce)
	}
	// The model spares small plans the sampling. Others are sampled briefly first, which
	// says whether they fit, and leaves an estimate if a busy machine makes them overrun.
	samples, rough := newSurvey(p), p.RoughCPUSeconds()
	if fits(rough, after(0.1)) {
		if exact, err := p.solveBy(ctx, after(0.1), solvers); exact.Exact || err != nil {
			return exact, err
		}
	}
	if err := samples.run(ctx, solvers, after(0.15), after(1)); err != nil {
		return Estimate{}, err
	}
	if fits(samples.estimate().CPUSeconds, after(0.8)) {
		if exact, err := p.solveBy(ctx, after(1), solvers); exact.Exact || err != nil {
			return exact, err
		}
	}
	if err := samples.run(ctx, solvers, after(1), after(1.15)); err != nil {
		return Estimate{}, err
	}
	return samples.estimate(), nil
}

// solveBy gives an exact estimate, or the zero one if the deadline comes first.
func (p *Plan) solveBy(ctx context.Context, deadline time.Time, solvers []*Solver) (Estimate, error) {
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	total, cpu, err := p.solve(limited, solvers, nil)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return Estimate{}, ctx.Err()
	case err != nil:
		return Estimate{}, err
	}
	return Estimate{Count: total, Low: new(big.Int).Set(total), High: new(big.Int).Set(total), Exact: true, CPUSeconds: cpu.Seconds()}, nil
}

func (s *survey) estimate() (e Estimate) {
	var count, margin float64
	var hits int
	for _, series := range s.series {
		if series.timed {
			e.CPUSeconds += series.mean
			e.TimeSamples += series.size
			continue
		}
		factor := float64(series.Coefficient) / float64(s.plan.divisor)
		count += factor * series.mean
		margin = math.Hypot(margin, factor*series.margin())
		e.CountSamples += series.size
		if series.Kind == s.plan.parts[0].Kind {
			hits = series.hits
		}
	}
	bound := s.plan.spec.mostSolutions()
	low, high := 0.0, bound
	if hits >= fewestHits && count > 0 {
		// Samples are skewed, so the interval is symmetric in the logarithm.
		ratio := math.Exp(margin / count)
		low, high = count/ratio, count*ratio
	}
	whole := func(x float64) *big.Int {
		value, _ := big.NewFloat(math.Round(min(max(x, 0), bound))).Int(nil)
		return value
	}
	e.Count, e.Low, e.High = whole(count), whole(low), whole(high)
	return e
}

// mostSolutions is a bound that needs no search.
func (p Problem) mostSolutions() float64 {
	choices, permutations := 1.0, math.Gamma(float64(p.N+1))
	if p.emptyBoard() {
		return permutations
	}
	for _, open := range p.openCells() {
		choices *= float64(bits.OnesCount64(open))
	}
	return min(choices, permutations)
}
