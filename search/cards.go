package search

import (
	"fmt"
	"slices"
	"strings"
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
	shared  *gpu.Cards
	leftOut []error
	models  []string
}

// OpenCards takes the devices with the given numbers or, if there are none, all that can be used. They stay
// open, and keep their memory, until the process ends.
func OpenCards(numbers ...int) (*Cards, error) {
	devices, err := Devices()
	if err != nil {
		return nil, CUDA.Unavailable()
	}
	named := len(numbers) > 0
	if numbers = slices.Compact(slices.Sorted(slices.Values(numbers))); !named {
		for _, d := range devices {
			numbers = append(numbers, d.Number)
		}
	}
	var cards []*gpu.Card
	var leftOut []error
	var models []string
	for _, number := range numbers {
		if card, err := gpu.Open(number); err != nil {
			leftOut = append(leftOut, err)
		} else {
			cards, models = append(cards, card), append(models, devices[number].Name)
		}
	}
	if len(cards) == 0 || named && len(leftOut) > 0 {
		return nil, fmt.Errorf("cannot use a card for the %s kernel: %w", CUDA, leftOut[0])
	}
	return &Cards{gpu.NewCards(cards), leftOut, slices.Compact(slices.Sorted(slices.Values(models)))}, nil
}

// LeftOut says why each device that OpenCards passed over cannot be used, such as its age or its lack of memory.
func (c *Cards) LeftOut() []error { return slices.Clone(c.leftOut) }

var everyCard = sync.OnceValues(func() (*Cards, error) { return OpenCards() })

// Count is the number of cards.
func (c *Cards) Count() int { return c.shared.Count() }

// TasksOnACard is how many tasks a card works on at once.
const TasksOnACard = gpu.Turns

// Room is how many tasks the cards work on at once. It takes as many solvers to keep them busy.
func (c *Cards) Room() int { return c.Count() * TasksOnACard }

// NewSolver makes a solver of the CUDA kernel.
func (c *Cards) NewSolver() *Solver {
	solver := solverOn(fastestKernel())
	solver.kernel, solver.thread.Cards, solver.cardModel = CUDA, c.shared, strings.Join(c.models, " or ")
	return solver
}

// CardTime is how much of a card's time the solver has used so far. Tasks that are on one card
// together divide its time. For a task that was solved on a card, this stands in for CPU time.
func (s *Solver) CardTime() time.Duration { return s.thread.CardTime() }

// CardModel names the model of the solver's cards, or each model if they differ. It is empty for a processor.
func (s *Solver) CardModel() string { return s.cardModel }
