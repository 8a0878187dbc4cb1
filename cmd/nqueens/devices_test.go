package main

import (
	"slices"
	"testing"

	"github.com/nqueens/nqueens/search"
)

func TestDevicesAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string][]int{
		"0": {0}, "0,2": {0, 2}, " 2, 0 ": {2, 0}, "0 1;3\r\n": {0, 1, 3}, "1-3,5,": {1, 2, 3, 5}, "all": nil, " ALL": nil,
	} {
		if got, err := parseDevices(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", ",", "-1", "0--1", "1-", "3-1", "0 - 2", "1.5", "gpu0", "all,1", "0-99999999999"} {
		if got, err := parseDevices(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestCardsAreRefusedWithTheReason(t *testing.T) {
	c := newLaptop(t)
	c.fails("count 8 --kernel go --devices 0", exitUsage, "--devices is for --kernel cuda, not go")
	c.fails("count 8 --devices first", exitUsage, "--devices must list cards by number")
	if _, err := search.Devices(); err != nil {
		c.fails("count 8 --kernel CUDA", exitUsage, "cannot run the cuda kernel: "+err.Error())
	}
}
