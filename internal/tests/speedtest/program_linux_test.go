package speedtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

// program is the built nqueens, with a database of its own.
type program struct{ dir string }

func build(b *testing.B) program {
	p := program{b.TempDir()}
	if said, err := exec.Command("go", "build", "-o", p.dir, "../../../cmd/nqueens").CombinedOutput(); err != nil {
		b.Fatalf("go build: %v\n%s", err, said)
	}
	return p
}

func (p program) command(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.dir, "nqueens"), args...)
	cmd.Env = append(os.Environ(), "NQUEENS_DB="+filepath.Join(p.dir, "runs.db"))
	return cmd
}

// timed runs a command that must succeed. A count checks itself against the published value.
func timed(b *testing.B, cmd *exec.Cmd) (seconds float64) {
	start := time.Now()
	err := cmd.Run()
	if err != nil {
		b.Fatalf("%s: %v", cmd, err)
	}
	return time.Since(start).Seconds()
}

func peakMegabytes(cmd *exec.Cmd) float64 {
	return float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// compare runs two commands in turn, and reports their median times and the first over the second.
func compare(b *testing.B, first, second func() *exec.Cmd) {
	var firsts, seconds []float64
	for b.Loop() {
		firsts = append(firsts, timed(b, first()))
		seconds = append(seconds, timed(b, second()))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(firsts), "first-s")
	b.ReportMetric(median(seconds), "second-s")
	b.ReportMetric(median(firsts)/median(seconds), "ratio")
}
