package search

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nqueens/nqueens/search/internal/parity/gpu"
)

// Device is an NVIDIA card.
type Device struct {
	Number      int    `json:"number"`
	Name        string `json:"name"`
	MemoryBytes uint64 `json:"memory_bytes"`
	// Unsuited says why the CUDA kernel cannot run on it, and is empty if it can.
	Unsuited string `json:"unsuited,omitempty"`
}

// Devices lists this machine's cards, or says why the CUDA kernel cannot run here.
func Devices() ([]Device, error) {
	found, err := gpu.Devices()
	devices := make([]Device, len(found))
	for i, d := range found {
		devices[i] = Device{Number: i, Name: d.Name, MemoryBytes: d.Bytes}
		if reason := gpu.Unsuited(d); reason != nil {
			devices[i].Unsuited = reason.Error()
		}
	}
	return devices, err
}

// Cards is the devices that some solvers of the CUDA kernel share. A task waits until a card has room for it.
type Cards struct {
	shared *gpu.Cards
}

// OpenCards takes the devices with the given numbers, or all if there are none. They stay
// open, and keep their memory, until the process ends.
func OpenCards(numbers ...int) (*Cards, error) {
	devices, err := Devices()
	if err != nil {
		return nil, CUDA.Unavailable()
	}
	if numbers = slices.Compact(slices.Sorted(slices.Values(numbers))); len(numbers) == 0 {
		for _, d := range devices {
			numbers = append(numbers, d.Number)
		}
	}
	cards := make([]*gpu.Card, len(numbers))
	for i, number := range numbers {
		if cards[i], err = gpu.Open(number); err != nil {
			return nil, fmt.Errorf("cannot use a card for the %s kernel: %w", CUDA, err)
		}
	}
	return &Cards{gpu.NewCards(cards)}, nil
}

var everyCard = sync.OnceValues(func() (*Cards, error) { return OpenCards() })

// Count is the number of cards.
func (c *Cards) Count() int { return c.shared.Count() }

// Room is how many tasks the cards work on at once. It takes as many solvers to keep them busy.
func (c *Cards) Room() int { return c.shared.Count() * gpu.Streams }

// NewSolver makes a solver of the CUDA kernel.
func (c *Cards) NewSolver() *Solver {
	solver := solverOn(fastestKernel())
	solver.kernel, solver.thread.Cards = CUDA, c.shared
	return solver
}

// CardTime is how much of a card's time the solver has used so far. Tasks that are on one card
// together divide its time. For a task that was solved on a card, this stands in for CPU time.
func (s *Solver) CardTime() time.Duration { return s.thread.CardTime() }
