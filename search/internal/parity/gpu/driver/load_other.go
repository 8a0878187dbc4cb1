//go:build !(linux && amd64 && (cuda || cgo))

package driver

import (
	"errors"
	"runtime"
)

func load() error {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return errors.New("it is only for Linux on amd64")
	}
	return errors.New("this build is static, and cannot load the NVIDIA driver (take the archive that ends in -cuda, or build with -tags cuda)")
}
