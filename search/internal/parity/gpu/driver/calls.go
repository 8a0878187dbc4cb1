// Package driver calls NVIDIA's CUDA driver, which it loads when it is first needed.
package driver

import (
	"fmt"
	"sync"
	"unsafe"
)

// status is what every call returns; 0 is success.
type status int32

// handle is an object of the driver's.
type handle uintptr

// Address is a place in a card's memory.
type Address uint64

// cu has the driver's functions, under their own names less the prefix.
var cu struct {
	init              func(flags uint32) status
	getErrorString    func(s status, text **byte) status
	deviceGetCount    func(count *int32) status
	deviceGet         func(device *int32, ordinal int32) status
	deviceGetName     func(name *byte, size, device int32) status
	deviceGetAttr     func(value *int32, attribute, device int32) status
	deviceTotalMem    func(bytes *uint64, device int32) status
	ctxCreate         func(context *handle, flags uint32, device int32) status
	ctxDestroy        func(context handle) status
	ctxSetCurrent     func(context handle) status
	moduleLoadData    func(module *handle, image string) status
	moduleGetFunction func(function *handle, module handle, name string) status
	memGetInfo        func(free, total *uint64) status
	memAlloc          func(address *Address, bytes uint64) status
	memAllocHost      func(address *unsafe.Pointer, bytes uint64) status
	streamCreate      func(stream *handle, flags uint32) status
	streamSynchronize func(stream handle) status
	memcpyHtoDAsync   func(to Address, from *byte, bytes uint64, stream handle) status
	memcpyDtoHAsync   func(to *byte, from Address, bytes uint64, stream handle) status
	memsetD32Async    func(to Address, value uint32, words uint64, stream handle) status
	launchKernel      func(function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32, stream handle, arguments, extra *uintptr) status
}

// start loads and initialises the driver, once.
var start = sync.OnceValue(func() error {
	if err := load(); err != nil {
		return err
	}
	return cu.init(0).during("starting")
})

func (s status) during(doing string) error {
	if s == 0 {
		return nil
	}
	var text *byte
	cu.getErrorString(s, &text)
	return fmt.Errorf("the CUDA driver gave error %d (%s) while %s", s, goString(text), doing)
}

func goString(text *byte) string {
	length := 0
	for text != nil && *(*byte)(unsafe.Add(unsafe.Pointer(text), length)) != 0 {
		length++
	}
	return string(unsafe.Slice(text, length))
}
