package driver

import (
	"cmp"
	"runtime"
	"unsafe"
)

// Device is a card, as the driver describes it.
type Device struct {
	Name  string
	Bytes uint64
	// Major and Minor are its compute capability.
	Major, Minor int32
	// SharedBytes is the shared memory of one multiprocessor.
	SharedBytes int32
	number      int32
}

// Devices lists the cards in the driver's order.
func Devices() ([]Device, error) {
	const majorAttribute, minorAttribute, sharedAttribute = 75, 76, 81
	if err := start(); err != nil {
		return nil, err
	}
	var count int32
	if err := cu.deviceGetCount(&count).during("counting the cards"); err != nil {
		return nil, err
	}
	devices := make([]Device, count)
	for i := range devices {
		d, name := &devices[i], make([]byte, 256)
		failure := cmp.Or(cu.deviceGet(&d.number, int32(i)),
			cu.deviceGetName(&name[0], int32(len(name)-1), d.number), cu.deviceTotalMem(&d.Bytes, d.number),
			cu.deviceGetAttr(&d.Major, majorAttribute, d.number), cu.deviceGetAttr(&d.Minor, minorAttribute, d.number),
			cu.deviceGetAttr(&d.SharedBytes, sharedAttribute, d.number))
		if err := failure.during("describing a card"); err != nil {
			return nil, err
		}
		d.Name = goString(&name[0])
	}
	return devices, nil
}

// Context is this process's hold on a card, with a program loaded. The methods that make
// something, and those of a Stream, may be called only within Do.
type Context struct{ context, module handle }

// Open loads a program, given as PTX, and calls prepare within Do. What that makes lasts as
// long as the process, unless it fails.
func (d Device) Open(program string, prepare func(*Context) error) error {
	const blockingSync = 4 // a waiting thread sleeps
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	c := new(Context)
	if err := cu.ctxCreate(&c.context, blockingSync, d.number).during("opening the card"); err != nil {
		return err
	}
	err := cu.moduleLoadData(&c.module, program).during("compiling the kernel")
	if err == nil {
		err = prepare(c)
	}
	if err != nil {
		cu.ctxDestroy(c.context)
	}
	return err
}

// Do runs work on a thread that the driver knows to be this context's.
func (c *Context) Do(work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.ctxSetCurrent(c.context).during("turning to the card"); err != nil {
		return err
	}
	return work()
}

// Function is an entry point of the program.
type Function handle

// Function finds an entry point.
func (c *Context) Function(name string) (Function, error) {
	var function handle
	err := cu.moduleGetFunction(&function, c.module, name).during("looking for " + name)
	return Function(function), err
}

// FreeBytes is how much of the card's memory is left.
func (c *Context) FreeBytes() (uint64, error) {
	var free, total uint64
	err := cu.memGetInfo(&free, &total).during("measuring the card's memory")
	return free, err
}

// Allocate takes some of the card's memory.
func (c *Context) Allocate(bytes uint64) (Address, error) {
	var address Address
	err := cu.memAlloc(&address, bytes).during("taking the card's memory")
	return address, err
}

// AllocatePinned takes memory of the host's that the card can copy from and to by itself.
func (c *Context) AllocatePinned(bytes uint64) ([]byte, error) {
	var address unsafe.Pointer
	if err := cu.memAllocHost(&address, bytes).during("pinning memory"); err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(address), bytes), nil
}
