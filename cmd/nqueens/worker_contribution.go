package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/worker"
)

// A log gets lines at gaps that double, so that a month's work leaves a short one.
const firstContributionGap, longestContributionGap = time.Minute, time.Hour

// contribution shows what a worker has done: redrawn in place on a terminal, and as
// occasional log lines elsewhere. The log is written through it, so that the two never share a line.
type contribution struct {
	out io.Writer

	mu    sync.Mutex
	tasks int64
	cpu   time.Duration
	drawn int // the width of the text now on the terminal
}

func (c *contribution) add(cpu time.Duration, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		c.tasks, c.cpu = c.tasks+1, c.cpu+cpu
	}
}

func (c *contribution) Write(line []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.drawn > 0 {
		fmt.Fprintf(c.out, "\r%*s\r", c.drawn, "")
		c.drawn = 0
	}
	return c.out.Write(line)
}

// show goes on until stop is called, which logs the sum.
func (c *contribution) show(ctx context.Context, log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	began := time.Now()
	var showing sync.WaitGroup
	showing.Go(func() {
		for log.Enabled(ctx, slog.LevelInfo) && terminalWidth(c.out) > 0 && worker.Sleep(ctx, time.Second) {
			c.draw(time.Since(began), terminalWidth(c.out))
		}
		for gap := firstContributionGap; worker.Sleep(ctx, gap); gap = min(2*gap, longestContributionGap) {
			c.log(log, time.Since(began))
		}
	})
	return func() {
		cancel()
		showing.Wait()
		if tasks, _ := c.sum(); tasks > 0 {
			c.log(log, time.Since(began))
		}
		_, _ = c.Write(nil) // clears the line
	}
}

func (c *contribution) sum() (tasks int64, cpu time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.tasks, c.cpu
}

func (c *contribution) log(log *slog.Logger, elapsed time.Duration) {
	tasks, cpu := c.sum()
	log.Info("contributed so far", "tasks", tasks, "computing", wording.Seconds(cpu.Seconds()), "elapsed", wording.Seconds(elapsed.Seconds()))
}

func (c *contribution) draw(elapsed time.Duration, width int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	text := fmt.Sprintf("Contributed %s and %s of computing in %s",
		wording.Quantity(c.tasks, "task"), wording.Seconds(c.cpu.Seconds()), wording.Seconds(elapsed.Seconds()))
	// A line that wraps cannot be redrawn.
	text = text[:max(min(len(text), width-1), 0)]
	fmt.Fprintf(c.out, "\r%-*s", min(c.drawn, width-1), text)
	c.drawn = len(text)
}
