//go:build !linux && !darwin

package worker

import "time"

var processStart = time.Now()

// threadTime is elapsed time here: Windows charges a thread in steps longer than many tasks.
func threadTime() time.Duration { return time.Since(processStart) }
