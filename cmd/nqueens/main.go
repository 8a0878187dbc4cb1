// Command nqueens counts n-queens solutions exactly, on one machine or many.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	os.Exit(execute(untilSignalled(), os.Args[1:], os.Stdout, os.Stderr))
}

// execute runs one command line and returns its exit code.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	prepareUsage(root)
	started := false
	noteStart(root, &started)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	code, message := exitFailure, err.Error()
	switch {
	case ctx.Err() != nil:
		code = exitInterrupted
		if !errors.As(err, new(interruptedError)) {
			message = "interrupted"
		}
	case !started || errors.As(err, new(usageError)):
		code = exitUsage
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(stderr, "nqueens:", strings.Join(strings.Fields(message), " "))
	}
	return code
}

// errReported ends a command with exit code 1 after it has printed its own findings.
var errReported = errors.New("failure already reported")

// usageError is a mistake on the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// interruptedError tells the user how to go on after an interrupt.
type interruptedError struct{ advice string }

func (e interruptedError) Error() string { return "interrupted; " + e.advice }
