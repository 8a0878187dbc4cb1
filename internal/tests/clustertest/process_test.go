//go:build unix

package clustertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/nqueens/nqueens/internal/localserver"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

var wholeToken = regexp.MustCompile(`NQ_\w{37}`)

// process is a command that runs in the background until its test ends.
type process struct {
	cluster  *cluster
	name     string
	pid      int
	logFile  string
	exited   chan struct{}
	exitCode int
}

func (c *cluster) start(name string, args ...string) *process {
	c.t.Helper()
	return c.launch(name, c.command(args...))
}

func (c *cluster) launch(name string, cmd *exec.Cmd) *process {
	t := c.t
	t.Helper()
	p := &process{cluster: c, name: name, logFile: filepath.Join(t.TempDir(), "log"), exited: make(chan struct{})}
	log, err := os.Create(p.logFile)
	must(t, err)
	defer log.Close()
	cmd.Env = append(cmd.Env, "PGAPPNAME="+name)
	cmd.Stdout, cmd.Stderr = log, log
	watchdog, err := localserver.NewWatchdog(os.Kill, "")
	must(t, err)
	must(t, watchdog.Start(cmd))
	p.pid = cmd.Process.Pid
	go func() {
		_ = watchdog.Wait(cmd) // the exit code says enough
		p.exitCode = cmd.ProcessState.ExitCode()
		close(p.exited)
	}()
	t.Cleanup(func() {
		<-p.exited
		must(t, watchdog.Close())
		said := p.log()
		if c.revealsPassword(said) || wholeToken.MatchString(said) || strings.Contains(said, "goroutine ") {
			t.Errorf("%s printed a password, a token or a stack", name)
		}
		if t.Failed() {
			t.Logf("%s said:\n%s", name, said)
		}
	})
	return p
}

// scheduler and worker return once the service has joined. Later flags override the short heartbeat.
func (c *cluster) scheduler(flags ...string) *process {
	c.t.Helper()
	p := c.start("scheduler", append([]string{"scheduler", "--heartbeat", shortHeartbeat}, flags...)...)
	p.awaitLog("scheduler started")
	return p
}

func (c *cluster) worker(host string, flags ...string) *process {
	c.t.Helper()
	p := c.start(host, append([]string{"worker", "--host", host, "--threads", strconv.Itoa(usualThreads), "--heartbeat", shortHeartbeat}, flags...)...)
	p.awaitLog("worker started")
	return p
}

func (p *process) log() string {
	said, err := os.ReadFile(p.logFile)
	must(p.cluster.t, err)
	return string(said)
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) awaitLog(text string) {
	t := p.cluster.t
	t.Helper()
	testserver.Eventually(t, p.name+" says "+text, func() bool {
		alive, said := p.alive(), strings.Contains(p.log(), text)
		if !alive && !said {
			t.Fatalf("%s ended without saying %q", p.name, text)
		}
		return said
	})
}

// checkQuiet fails if the log grew with the length of an outage.
func (p *process) checkQuiet() {
	const mostLines = 15
	p.cluster.t.Helper()
	if lines := strings.Count(p.log(), "\n"); lines > mostLines {
		p.cluster.t.Errorf("%s logged %d lines", p.name, lines)
	}
}

func (p *process) signal(signal syscall.Signal) {
	p.cluster.t.Helper()
	if !p.alive() {
		p.cluster.t.Fatalf("%s has ended by itself", p.name)
	}
	must(p.cluster.t, syscall.Kill(p.pid, signal))
}

func (p *process) freeze() { p.signal(syscall.SIGSTOP) }
func (p *process) thaw()   { p.signal(syscall.SIGCONT) }

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	p.awaitExit()
}

// terminate sends SIGTERM, thaws the process if it is frozen, and returns how long it took to exit.
func (p *process) terminate() time.Duration {
	start := time.Now()
	p.signal(syscall.SIGTERM)
	_ = syscall.Kill(p.pid, syscall.SIGCONT) // it may have gone already
	p.awaitExit()
	return time.Since(start)
}

func (p *process) awaitExit() {
	p.cluster.t.Helper()
	testserver.Eventually(p.cluster.t, p.name+" exits", func() bool { return !p.alive() })
}
