package parity

import (
	"runtime"
	"testing"
)

func TestMoreThreadsThanCoresGetLessMemoryEach(t *testing.T) {
	const crowd = 1 << 16
	alone, perCore, crowded := memoryShare(1), memoryShare(runtime.NumCPU()), memoryShare(crowd)
	if alone == 0 {
		t.Skip("no memory is shared out here")
	}
	if alone != perCore || crowded == 0 || crowded >= alone {
		t.Errorf("a thread's share is %d alone, %d with one on each core, and %d among %d", alone, perCore, crowded, crowd)
	}
}
