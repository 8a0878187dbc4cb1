// Package durable writes files that survive a power cut.
package durable

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/moby/sys/atomicwriter"
)

// WriteFile replaces a file whole or not at all. Only its owner may read it.
func WriteFile(path string, data []byte) error {
	if err := atomicwriter.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

// syncFolder saves the names in a folder, on the systems that can be asked to.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}
