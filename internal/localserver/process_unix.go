//go:build unix

package localserver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

func detach(cmd *exec.Cmd) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	return nil
}

// unprivileged returns the attributes of a process that must not run as root,
// and gives it dir. For other users it changes nothing.
func unprivileged(dir string) (*syscall.SysProcAttr, error) {
	if os.Geteuid() != 0 {
		return &syscall.SysProcAttr{}, nil
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		if account, err = user.Lookup("nobody"); err != nil {
			return nil, fmt.Errorf("postgres does not run as root, and there is no other account for it: %w", err)
		}
	}
	uid, uidErr := strconv.Atoi(account.Uid)
	gid, gidErr := strconv.Atoi(account.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return nil, err
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, os.Chown(dir, uid, gid)
}

// suspend stops or continues a process and its children. Each child of
// Postgres leads a process group of its own, so they are found by parent.
func suspend(process *os.Process, stop bool) error {
	if process == nil {
		return os.ErrProcessDone
	}
	signal, name := syscall.SIGCONT, "-CONT"
	if stop {
		signal, name = syscall.SIGSTOP, "-STOP"
	}
	if err := process.Signal(signal); err != nil {
		return err
	}
	err := exec.Command("pkill", name, "-P", strconv.Itoa(process.Pid)).Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil // no children
	}
	return err
}

// lock takes an exclusive lock on an open file, held until it is closed or
// this program ends. It returns errLocked if another holds it.
func lock(file *os.File) error {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return errLocked
	}
	return err
}
