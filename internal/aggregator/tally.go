package aggregator

import (
	"math"
	"math/big"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// A projection needs this many tasks of a plan's main part, and this many that hold a solution.
const fewestToProject, fewestHits = 16, 12

// Tally is the aggregator's working state, stored with the run as JSON.
type Tally struct {
	// Stretch ends the unbroken run of finished tasks that Parts describes. Unlike
	// all finished tasks, among which the short ones come first, it is a fair sample.
	Stretch int64       `json:"stretch"`
	Behind  bool        `json:"behind"` // the stretch could be longer already
	Parts   []partTally `json:"parts"`
	Pace    pace        `json:"pace"`
	// CardPace is kept apart from the processors', whose tasks take hundreds of times as long.
	CardPace pace `json:"card_pace,omitzero"`
	History  struct {
		Samples int           `json:"samples"`
		Last    time.Time     `json:"last"`
		Gap     time.Duration `json:"gap"`
	} `json:"history"`

	idle gap // the one that the rulings since Load have ended, if any
}

type partTally struct {
	Tasks      int64    `json:"tasks"`
	Hits       int64    `json:"hits"` // the tasks whose subtotal is not 0
	Sum        *big.Int `json:"sum"`
	Squares    *big.Int `json:"squares"`
	CPUSeconds float64  `json:"cpu_seconds"`
}

func newTally(plan *search.Plan) Tally {
	t := Tally{Parts: make([]partTally, len(plan.Parts()))}
	for i := range t.Parts {
		t.Parts[i] = partTally{Sum: new(big.Int), Squares: new(big.Int)}
	}
	t.History.Gap = firstSampleGap
	return t
}

// count adds an accepted answer, or takes it away, if it lies in the stretch.
func (t *Tally) count(plan *search.Plan, answer model.Answer, sign int64) {
	if answer.Task >= t.Stretch {
		return
	}
	part := &t.Parts[plan.PartOf(answer.Task)]
	term := new(big.Int).Mul(answer.Subtotal, big.NewInt(sign))
	part.Tasks += sign
	part.Hits += sign * int64(answer.Subtotal.Sign())
	part.Sum.Add(part.Sum, term)
	part.Squares.Add(part.Squares, term.Mul(term, answer.Subtotal))
	part.CPUSeconds += float64(sign) * answer.CPU.Seconds()
}

// taskSeconds is the mean CPU time of a task, or 0 if unknown.
func (t *Tally) taskSeconds() float64 {
	var tasks int64
	var seconds float64
	for _, part := range t.Parts {
		tasks += part.Tasks
		seconds += part.CPUSeconds
	}
	if tasks == 0 {
		return 0
	}
	return max(seconds, 0) / float64(tasks)
}

// project estimates the total from the first pass, as a stratified sample
// drawn without replacement. It returns nil while the sample is too small.
// A part of symmetric solutions may be left out while it is far less than the interval.
func (t *Tally) project(plan *search.Plan) *model.Projection {
	var total, variance float64
	leftOut := false
	for i, part := range plan.Parts() {
		sample := t.Parts[i]
		if part.Pass != 0 {
			continue
		}
		if sample.Tasks < part.Tasks && (sample.Tasks < fewestToProject || sample.Hits < fewestHits) {
			if isMain := part.Kind == search.All || part.Kind == plan.Spec().Kind; isMain {
				return nil
			}
			leftOut = true
			continue
		}
		k, all := float64(sample.Tasks), float64(part.Tasks)
		scale := float64(part.Coefficient) * all / float64(plan.Divisor())
		sum, _ := sample.Sum.Float64()
		total += scale * sum / k
		if sample.Tasks > 1 {
			spread := new(big.Int).Mul(sample.Squares, big.NewInt(sample.Tasks))
			scatter, _ := spread.Sub(spread, new(big.Int).Mul(sample.Sum, sample.Sum)).Float64()
			// This is close to the 97.5% point of Student's t.
			quantile := 1.96 + 2.5/(k-1)
			variance += quantile * quantile * scale * scale * (1 - k/all) * scatter / (k * k * (k - 1))
		}
	}
	if total <= 0 {
		return nil
	}
	// Subtotals are skewed, so the interval is symmetric in the logarithm. The cap keeps it finite.
	ratio := math.Exp(min(math.Sqrt(max(variance, 0))/total, 20))
	if leftOut && ratio-1 < 10*mostSymmetricShare(plan.Spec().Problem) {
		return nil
	}
	return &model.Projection{Count: total, Low: total / ratio, High: total * ratio}
}

// mostSymmetricShare bounds the part of all solutions that a turn leaves unchanged. On an
// empty board it falls more than tenfold with every four steps of n.
func mostSymmetricShare(problem search.Problem) float64 {
	if len(problem.Queens)+len(problem.Blocked) > 0 {
		return 1
	}
	return math.Pow(10, -float64(problem.N-4)/4)
}
