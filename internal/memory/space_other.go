//go:build !linux

package memory

func addressSpace() (limit, used int64) { return 0, 0 }
