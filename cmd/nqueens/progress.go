package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/store"
)

const (
	barWidth       = 24
	redrawInterval = 100 * time.Millisecond
	// A pipe gets lines at gaps that double, so that a month-long count leaves a short log.
	firstLineGap   = 5 * time.Second
	longestLineGap = 10 * time.Minute
)

// progressBar shows a run's progress: redrawn in place on a terminal, and as
// occasional plain lines elsewhere.
type progressBar struct {
	out   io.Writer
	due   time.Time
	gap   time.Duration
	drawn int // the width of the text now on the terminal
	note  string
}

func newProgressBar(out io.Writer) *progressBar {
	bar := &progressBar{out: out, gap: firstLineGap}
	if terminalWidth(out) > 0 {
		bar.gap = redrawInterval
	}
	bar.due = time.Now().Add(bar.gap)
	return bar
}

// terminalWidth is 0 for anything but a terminal.
func terminalWidth(out io.Writer) int {
	const usualWidth = 80
	file, ok := out.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return usualWidth
}

func (b *progressBar) show(run report.Run) {
	switch {
	case run.State == store.Done:
		return
	case run.Stalled != "":
		b.say(fmt.Sprintf("Run %d is not moving: %s.", run.ID, report.Printable(run.Stalled)))
	case run.Rechecking:
		b.say("The subtotals do not add up, so every task is being counted again.")
	default:
		b.say("")
	}
	b.draw(run.TasksDone, run.Tasks, run.SecondsLeft)
}

// say prints a note on a line of its own, unless it was the last one.
func (b *progressBar) say(note string) {
	if note != b.note && note != "" {
		b.clear()
		fmt.Fprintln(b.out, note)
	}
	b.note = note
}

// draw takes 0 for an unknown time left.
func (b *progressBar) draw(done, total int64, secondsLeft float64) {
	if time.Now().Before(b.due) || total == 0 {
		return
	}
	text := formatProgress(done, total)
	if secondsLeft > 0 {
		text += ", " + report.FormatSeconds(secondsLeft) + " left"
	}
	if width := terminalWidth(b.out); width > 0 {
		filled := int(barWidth * float64(min(done, total)) / float64(total))
		text = "[" + strings.Repeat("#", filled) + strings.Repeat("-", barWidth-filled) + "] " + text
		// A line that wraps cannot be redrawn.
		text = text[max(len(text)-width+1, 0):]
		fmt.Fprintf(b.out, "\r%-*s", min(b.drawn, width-1), text)
		b.drawn = len(text)
	} else {
		fmt.Fprintln(b.out, text)
		b.gap = min(2*b.gap, longestLineGap)
	}
	b.due = time.Now().Add(b.gap)
}

func (b *progressBar) clear() {
	if b.drawn > 0 {
		fmt.Fprintf(b.out, "\r%*s\r", b.drawn, "")
		b.drawn = 0
	}
}
