//go:build !linux && !darwin

package cputime

import "time"

var processStart = time.Now()

// Thread is elapsed time here: Windows charges a thread in steps longer than many tasks.
func Thread() time.Duration { return time.Since(processStart) }
