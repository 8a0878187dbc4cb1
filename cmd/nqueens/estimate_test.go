package main

import (
	"math"
	"math/big"
	"strings"
	"testing"
)

func TestEstimateCountsASmallBoardExactly(t *testing.T) {
	c := newLaptop(t)
	got := decodeOutput[estimateReport](c, "estimate 10 --kind distinct --kernel go --seconds 3600 --json")
	if !got.Exact || got.Count != "92" || got.Low != "92" || got.High != "92" || got.Published != "92" || got.Kernel != "go" {
		t.Errorf("got %+v", got)
	}
	if text := c.ok("estimate 8 --queens a1 --seconds 3600"); !strings.Contains(text, " 4, counted exactly\n") {
		t.Errorf("got %q", text)
	}
}

func TestEstimateProjectsALargeBoard(t *testing.T) {
	c := newLaptop(t)
	got := decodeOutput[estimateReport](c, "estimate 23 --seconds 0.2 --cores 50 --json")
	var previous big.Int
	for _, text := range []string{got.Low, got.Count, got.High} {
		value, ok := new(big.Int).SetString(text, 10)
		if !ok || value.Cmp(&previous) < 0 {
			t.Fatalf("the interval is out of order: %+v", got)
		}
		previous = *value
	}
	if got.Exact || got.CPUSeconds <= 0 || math.Abs(got.WallSeconds-got.CPUSeconds/50) > 1e-6 || got.CountSamples == 0 {
		t.Errorf("got %+v", got)
	}
	text := c.ok("estimate 23 --seconds 1e-9 --tasks 10 --cores 50")
	for _, want := range []string{"too few samples", "on 50 cores, of which the plan can use 10", "24233937684440"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q lacks %q", text, want)
		}
	}
}

func TestEstimateRefusesBadInput(t *testing.T) {
	c := newLaptop(t)
	for _, seconds := range []string{"0", "-1", "NaN", "Inf", "1e30", "ten"} {
		c.fails("estimate 20 --seconds="+seconds, exitUsage, "--seconds")
	}
	c.fails("estimate 20 --cores 0", exitUsage, "--cores")
	c.fails("estimate 20 --threads 0", exitUsage, "--threads")
	c.fails("estimate 33", exitUsage, "from 1 to 32")
}
