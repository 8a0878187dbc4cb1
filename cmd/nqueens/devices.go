package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
)

// openCards sets a configuration to use the cards that the flags ask for.
func (f *computeFlags) openCards(cmd *cobra.Command, config *worker.Config) error {
	if !config.Kernel.OnCard() && config.Kernel != search.Auto {
		return usageErrorf("--devices is for --kernel %s, not %s", search.CUDA, config.Kernel)
	}
	numbers, err := parseDevices(f.devices)
	if err != nil {
		return err
	}
	// The driver takes seconds to start, and cannot be interrupted.
	var cards *search.Cards
	opened := make(chan error, 1)
	go func() {
		var err error
		cards, err = search.OpenCards(numbers...)
		opened <- err
	}()
	select {
	case err := <-opened:
		if err != nil {
			return usageError{err}
		}
	case <-cmd.Context().Done():
		return cmd.Context().Err()
	}
	config.Kernel, config.Cards = search.CUDA, cards
	if !cmd.Flags().Changed("threads") {
		config.Threads = max(config.Threads, threadsForCards(cards.Count()))
	}
	for _, reason := range cards.LeftOut() {
		fmt.Fprintf(cmd.ErrOrStderr(), "Leaving out %v.\n", reason)
	}
	return nil
}

// threadsForCards keeps them busy. One more than there is room for has its task ready when a card is.
func threadsForCards(cards int) int { return cards*search.TasksOnACard + 1 }

// highestDevice keeps a mistyped range short.
const highestDevice = 1023

// parseDevices reads numbers and ranges, such as 0,2-3. "all" gives none, which stands for every card.
func parseDevices(text string) (numbers []int, err error) {
	if strings.EqualFold(strings.TrimSpace(text), "all") {
		return nil, nil
	}
	wrong := usageErrorf("--devices must list cards by number, as in 0,2 or 0-3, or be all, not %q; nqueens version lists them", text)
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		if firstErr != nil || lastErr != nil || first > last || last > highestDevice {
			return nil, wrong
		}
		for number := first; number <= last; number++ {
			numbers = append(numbers, number)
		}
	}
	if len(numbers) == 0 {
		return nil, wrong
	}
	return numbers, nil
}

// computers is what a plan's time is divided among: the cards if they solve most of it, and otherwise so many of another unit.
type computers struct {
	count int64
	unit  string
}

const cardUnit = "card"

func computersFor(config worker.Config, plan *search.Plan, otherwise computers) computers {
	if config.Kernel.MainFor(plan).OnCard() {
		return computers{int64(config.Cards.Count()), cardUnit}
	}
	return otherwise
}

// time names the kind of time that they spend.
func (c computers) time() string {
	if c.unit == cardUnit {
		return "card time"
	}
	return "CPU time"
}
