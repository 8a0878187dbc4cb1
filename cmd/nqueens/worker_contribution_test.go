package main

import (
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAWorkerLogsItsContributionNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		c := &contribution{out: &out}
		stop := c.show(t.Context(), slog.New(slog.NewTextHandler(c, nil)))
		c.add(time.Hour, nil)
		c.add(time.Hour, nil)
		c.add(time.Hour, io.EOF)
		time.Sleep(day)
		stop()
		if lines := strings.Count(out.String(), `tasks=2 computing="2 h 0 min"`); lines < 24 || lines > 32 {
			t.Errorf("a day's log is\n%s", &out)
		}
	})
}

func TestALogLineFirstClearsTheLiveOne(t *testing.T) {
	var out strings.Builder
	c := &contribution{out: &out}
	c.add(time.Second, nil)
	c.draw(time.Minute, 19)
	if _, err := io.WriteString(c, "news\n"); err != nil || out.String() != "\rContributed 1 task\r"+strings.Repeat(" ", 18)+"\rnews\n" {
		t.Errorf("it wrote %q, %v", &out, err)
	}
}
