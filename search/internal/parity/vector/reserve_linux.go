package vector

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// reserve returns an empty buffer on huge pages, which lasts until it is released or the workspace goes.
// The search jumps about in megabytes of lists, and on small pages it waits for
// address translation. Pages take no memory until they are used. If the system
// refuses, the buffer is nil, and grows on the heap like any slice that is full.
func reserve(w *workspace, words int) (buffer []uint64, release func()) {
	const hugePage = 2 << 20
	mapping, err := unix.Mmap(-1, 0, 8*words+hugePage, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, nil
	}
	_ = unix.Madvise(mapping, unix.MADV_HUGEPAGE) // only a hint
	cleanup := runtime.AddCleanup(w, func(mapping []byte) { _ = unix.Munmap(mapping) }, mapping)
	aligned := &mapping[-uintptr(unsafe.Pointer(&mapping[0]))%hugePage]
	return unsafe.Slice((*uint64)(unsafe.Pointer(aligned)), words)[:0], func() {
		cleanup.Stop()
		_ = unix.Munmap(mapping)
	}
}
