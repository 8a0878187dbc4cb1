package speedtest

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

var (
	size  = flag.String("size", "20", "board size")
	other = flag.String("other", "", "for BenchmarkAgainst, another solver's one-thread command for that size")
)

func (p program) count(flags ...string) func() *exec.Cmd {
	return func() *exec.Cmd { return p.command(append([]string{"count", *size, "--threads", "1"}, flags...)...) }
}

func BenchmarkCount(b *testing.B) {
	next := build(b).count()
	var times, memory []float64
	for b.Loop() {
		cmd := next()
		took := timed(b, cmd)
		times, memory = append(times, took), append(memory, peakMegabytes(cmd))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "s")
	b.ReportMetric(median(memory), "MB")
}

func BenchmarkTwoThreads(b *testing.B) {
	p := build(b)
	compare(b, p.count(), p.count("--threads", "2"))
}

func BenchmarkVariant(b *testing.B) {
	p := build(b)
	for _, flags := range []string{"--kind=distinct", "--kind=non-square-root", "--queens=e4", "--kernel=go", "--method=prefix"} {
		b.Run(flags[2:], func(b *testing.B) { compare(b, p.count(flags), p.count()) })
	}
}

func BenchmarkAgainst(b *testing.B) {
	words := strings.Fields(*other)
	if len(words) == 0 {
		b.Skip("name a command with -other")
	}
	compare(b, func() *exec.Cmd { return exec.Command(words[0], words[1:]...) }, build(b).count())
}

// BenchmarkStartAndStop lets a large count run on one thread for a while, and interrupts it.
func BenchmarkStartAndStop(b *testing.B) {
	const runFor = 30 * time.Second
	for _, n := range []string{"28", "32"} {
		b.Run("n="+n, func(b *testing.B) {
			var starts, stops, memory []float64
			p := build(b)
			for b.Loop() {
				cmd, start := p.command("count", n, "--threads", "1", "--plan-version", "1"), time.Now()
				if err := cmd.Start(); err != nil {
					b.Fatal(err)
				}
				for !p.working() && time.Since(start) < runFor {
					time.Sleep(10 * time.Millisecond)
				}
				starts = append(starts, time.Since(start).Seconds())
				time.Sleep(runFor)
				start = time.Now()
				if err := cmd.Process.Signal(os.Interrupt); err != nil {
					b.Fatal(err)
				}
				if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
					b.Fatalf("an interrupt gave %v", err)
				}
				stops, memory = append(stops, time.Since(start).Seconds()), append(memory, peakMegabytes(cmd))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(starts), "start-s")
			b.ReportMetric(median(stops), "stop-s")
			b.ReportMetric(median(memory), "MB")
		})
	}
}

// working reports whether a task is under way.
func (p program) working() bool {
	var runs []struct {
		TasksRunning int `json:"tasks_running"`
	}
	out, err := p.command("runs", "--json").Output()
	return err == nil && json.Unmarshal(out, &runs) == nil && len(runs) > 0 && runs[0].TasksRunning > 0
}
