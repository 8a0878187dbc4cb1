package main

import (
	"testing"
	"time"
)

func TestWaitLooksOftenOnlyNearTheEnd(t *testing.T) {
	for _, c := range []struct {
		secondsLeft  float64
		waited, want time.Duration
	}{
		{0, 0, 25 * time.Millisecond},
		{0, 3 * time.Second, 500 * time.Millisecond},
		{0, 30 * 24 * time.Hour, time.Second},
		{1e12, 0, time.Second},
		{1.5, time.Hour, 500 * time.Millisecond},
		{0.01, time.Hour, 25 * time.Millisecond},
	} {
		if got := waitPause(c.secondsLeft, c.waited); got != c.want {
			t.Errorf("with %v s left after %v: %v, want %v", c.secondsLeft, c.waited, got, c.want)
		}
	}
}
