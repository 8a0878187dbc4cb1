package deploytest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/nqueens/nqueens/internal/localserver"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

// TestMain builds nqueens and puts it on PATH, as the image does.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "nqueens-bin-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if said, err := exec.Command("go", "build", "-o", bin, "../../../cmd/nqueens").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("go build: %v\n%s", err, said))
	}
	if postgres, err := localserver.FindPostgres(); err == nil {
		bin += ":" + postgres
	}
	if err := os.Setenv("PATH", bin+":"+os.Getenv("PATH")); err != nil {
		panic(err)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command gets nothing from the developer's environment but PATH.
func command(t *testing.T, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	return cmd
}

func output(t *testing.T, env []string, args ...string) string {
	t.Helper()
	var problems bytes.Buffer
	cmd := command(t, env, args...)
	cmd.Stderr = &problems
	said, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &problems)
	}
	return strings.TrimSpace(string(said))
}

// process runs in the background until its test ends.
type process struct {
	t       *testing.T
	cmd     *exec.Cmd
	logFile string
	exited  chan struct{}
}

func start(t *testing.T, env []string, args ...string) *process {
	t.Helper()
	dir := t.TempDir()
	p := &process{t: t, cmd: command(t, env, args...), logFile: filepath.Join(dir, "log"), exited: make(chan struct{})}
	log, err := os.Create(p.logFile)
	must(t, err)
	defer log.Close()
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = dir, log, log
	p.cmd.Cancel = func() error { return p.cmd.Process.Signal(syscall.SIGTERM) }
	watchdog, err := localserver.NewWatchdog(os.Kill, "")
	must(t, err)
	must(t, watchdog.Start(p.cmd))
	go func() {
		_ = watchdog.Wait(p.cmd) // stop reports the exit code
		close(p.exited)
	}()
	t.Cleanup(func() {
		<-p.exited
		must(t, watchdog.Close())
		if t.Failed() {
			t.Logf("%s said:\n%s", args[:2], p.log())
		}
	})
	return p
}

func (p *process) log() string {
	said, err := os.ReadFile(p.logFile)
	must(p.t, err)
	return string(said)
}

// await fails at once if the process ends first.
func (p *process) await(what string, done func() bool) {
	p.t.Helper()
	testserver.Eventually(p.t, what, func() bool {
		select {
		case <-p.exited:
			p.t.Fatalf("%v ended before %s", p.cmd.Args[:2], what)
		default:
		}
		return done()
	})
}

func (p *process) stop(signal os.Signal) (exitCode int) {
	must(p.t, p.cmd.Process.Signal(signal))
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body)
}
