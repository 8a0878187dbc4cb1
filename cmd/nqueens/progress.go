package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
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
	cause string // of the recounts that were last announced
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
	case run.State == model.Done:
		return
	case run.Stalled != "":
		b.say(fmt.Sprintf("Run %d is not moving: %s.", run.ID, wording.Printable(run.Stalled)))
	default:
		b.say("")
	}
	// The figures in it fall with every recount, so it is said only when the cause is new.
	if cause := fmt.Sprint(run.Rechecking, len(run.Suspects)); run.RecountsDue > 0 && cause != b.cause {
		b.cause = cause
		b.clear()
		fmt.Fprintf(b.out, "Run %d has no total yet: %s.\n", run.ID, wording.Printable(run.InQuestion))
	}
	b.draw(run.TasksDone-run.RecountsDue, run.Tasks, run.SecondsLeft)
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
		text += ", " + wording.Seconds(secondsLeft) + " left"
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

// announceRecounts says what some recounts will cost, before they start.
func announceRecounts(out io.Writer, cost coordinator.Cost, config worker.Config, plan *search.Plan) {
	took := "; how long they took before is not recorded"
	on := computersFor(config, plan, computers{int64(config.Threads), "thread"})
	if used := min(on.count, cost.Tasks); cost.CPUSeconds > 0 {
		took = fmt.Sprintf(", which takes about %s of %s (%s on %s)",
			wording.Seconds(cost.CPUSeconds), on.time(), wording.Seconds(cost.CPUSeconds/float64(used)), wording.Quantity(used, on.unit))
	}
	fmt.Fprintf(out, "Recounting %s%s.\n", wording.Quantity(cost.Tasks, "task"), took)
}

// recountBar is the progress of a known number of like steps.
type recountBar struct {
	*progressBar
	total int64
	start time.Time
}

func newRecountBar(out io.Writer, total int64) recountBar {
	return recountBar{newProgressBar(out), total, time.Now()}
}

func (b recountBar) advance(done int64) {
	b.draw(min(done, b.total), b.total, time.Since(b.start).Seconds()*float64(b.total-done)/float64(max(done, 1)))
}
