package search

import (
	"math/big"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// A forecast chooses the method and tells people what to expect. Unlike the nominal cost, it shapes no plan's tasks.

// likelyMilliseconds is the forecast for one pass, given its nominal cost.
func (w way) likelyMilliseconds(p Problem, nominal *big.Int) *big.Int {
	if w.forecast == nil {
		return nominal
	}
	return w.forecast(p, nominal)
}

// forecastByStates allows for lines that have open cells of only one colour. The nominal cost
// is for a board that has every state, but for the lines of its fixed queens.
func forecastByStates(p Problem, nominal *big.Int) *big.Int {
	start := big.NewInt(1000) // a large board takes up to so long to lay out and check, however few its states
	if p.emptyBoard() || nominal.Cmp(start) <= 0 {
		return nominal
	}
	states, assumed := tile.States(p.narrowCells()), tile.States(tile.AllOpen(p.N-len(p.Queens)))
	likely := new(big.Int).SetUint64(min(states, assumed))
	if likely.Mul(likely, nominal).Quo(likely, new(big.Int).SetUint64(assumed)).Cmp(start) < 0 {
		return start
	}
	return likely
}

// RoughCPUSeconds is what the whole plan might take on one core of a recent
// server with a vector kernel. It is a model, not a measurement.
func (p *Plan) RoughCPUSeconds() float64 { return p.RoughSecondsOn(AVX2) }

// RoughSecondsOn is RoughCPUSeconds for a kernel. Those that it spends on a card are the card's.
func (p *Plan) RoughSecondsOn(kernel Kernel) (seconds float64) {
	for _, part := range p.parts {
		seconds += part.seconds * kernel.slowdown(part.split.Needs())
	}
	return seconds
}
