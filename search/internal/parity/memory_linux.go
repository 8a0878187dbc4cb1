package parity

import (
	"runtime"
	"unsafe"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// reserve returns an empty buffer on huge pages, which lasts as long as the workspace.
// The search jumps about in megabytes of lists, and on small pages it waits for
// address translation. Pages take no memory until they are used. If the system
// refuses, the buffer is nil, and grows on the heap like any slice that is full.
func reserve(w *workspace, words int) []uint64 {
	const hugePage = 2 << 20
	mapping, err := unix.Mmap(-1, 0, 8*words+hugePage, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil
	}
	_ = unix.Madvise(mapping, unix.MADV_HUGEPAGE) // only a hint
	runtime.AddCleanup(w, func(mapping []byte) { _ = unix.Munmap(mapping) }, mapping)
	aligned := &mapping[-uintptr(unsafe.Pointer(&mapping[0]))%hugePage]
	return unsafe.Slice((*uint64)(unsafe.Pointer(aligned)), words)[:0]
}

// memoryShare divides the machine's bytes, and the control group's, among their cores or, if there are
// more of them, the given threads. Cores that this process may not use count too: others will.
// It is 0 under a limit on address space, which leaves no room for buffers that may go unused.
func memoryShare(threads int) uint64 {
	var space unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &space) != nil || space.Cur != unix.RLIM_INFINITY {
		return 0
	}
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0
	}
	machine, statErr := proc.Stat()
	bytes, err := memlimit.FromSystem()
	if statErr != nil || err != nil {
		return 0
	}
	threads = max(threads, runtime.NumCPU())
	share := bytes / uint64(max(threads, len(machine.CPU)))
	if limit, err := memlimit.FromCgroup(); err == nil {
		share = min(share, limit/uint64(threads))
	}
	return share
}
