package localserver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// The script remembers the last process ID it was sent. Its input ends when
// this program does, even by kill -9.
const watchdogScript = `
while read -r line; do pid=$line; done
if [ -n "$pid" ]; then
	kill "-$1" "$pid"
	kill -CONT "$pid"
	for _ in 1 2 3 4 5 6 7 8; do kill -0 "$pid" && sleep 1; done
fi
[ -z "$2" ] || rm -rf "$2"`

// Watchdog runs one process at a time, and ends it if this program dies first.
type Watchdog struct {
	shell *exec.Cmd
	input io.WriteCloser
}

// NewWatchdog returns a watchdog that ends its process with signal, and then
// removes the directory scratch unless that is "".
func NewWatchdog(signal os.Signal, scratch string) (*Watchdog, error) {
	number, ok := signal.(syscall.Signal)
	if !ok {
		return nil, fmt.Errorf("unknown signal %v", signal)
	}
	shell := exec.Command("sh", "-c", watchdogScript, "nqueens-watchdog", strconv.Itoa(int(number)), scratch)
	shell.Env = []string{"PATH=" + os.Getenv("PATH"), "pid="}
	if err := detach(shell); err != nil {
		return nil, err
	}
	input, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	return &Watchdog{shell: shell, input: input}, nil
}

// Start starts cmd out of reach of the terminal's Ctrl-C, so that the caller
// decides in which order its processes stop.
func (w *Watchdog) Start(cmd *exec.Cmd) error {
	if err := detach(cmd); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if _, err := fmt.Fprintln(w.input, cmd.Process.Pid); err != nil {
		return errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	return nil
}

// Wait waits for cmd and forgets it, since its process ID may be used again.
func (w *Watchdog) Wait(cmd *exec.Cmd) error {
	err := cmd.Wait()
	_, forgetErr := fmt.Fprintln(w.input)
	return errors.Join(err, forgetErr)
}

// Close does now what the watchdog would do at the end of this program.
func (w *Watchdog) Close() error {
	return errors.Join(w.input.Close(), w.shell.Wait())
}
