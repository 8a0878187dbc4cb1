package memory

import (
	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

func addressSpace() (limit, used int64) {
	var rlimit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &rlimit) != nil || rlimit.Cur == unix.RLIM_INFINITY {
		return 0, 0
	}
	if self, err := procfs.Self(); err == nil {
		if stat, err := self.Stat(); err == nil {
			used = int64(stat.VirtualMemory() / megabyte)
		}
	}
	return int64(rlimit.Cur / megabyte), used
}
