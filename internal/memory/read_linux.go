package memory

import (
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

const megabyte = 1 << 20

// Read gives this process's limits.
func Read() Limits {
	l := Limits{OwnCores: runtime.NumCPU()}
	if bytes, err := memlimit.FromCgroup(); err == nil {
		l.Resident = int64(bytes / megabyte)
	}
	l.Space, l.SpaceUsed = addressSpace()
	l.Machine, l.MachineCores = machine()
	return l
}

func machine() (megabytes int64, cores int) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, 0
	}
	stat, statErr := proc.Stat()
	bytes, err := memlimit.FromSystem()
	if statErr != nil || err != nil {
		return 0, 0
	}
	return int64(bytes / megabyte), len(stat.CPU)
}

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
