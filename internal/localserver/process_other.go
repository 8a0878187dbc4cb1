//go:build !unix

package localserver

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

var errNeedsUnix = errors.New("local servers need Linux or macOS; on Windows use WSL or Docker Compose")

func detach(*exec.Cmd) error { return errNeedsUnix }

func unprivileged(string) (*syscall.SysProcAttr, error) { return nil, errNeedsUnix }

func suspend(*os.Process, bool) error { return errNeedsUnix }

func lock(*os.File) error { return errNeedsUnix }
