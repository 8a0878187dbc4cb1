//go:build linux && amd64 && (cuda || cgo)

package driver

import (
	"fmt"
	"runtime"

	"github.com/ebitengine/purego"
)

// Loading a library takes the system's dynamic linker. A build that may use cgo needs
// that anyway; any other stays static unless it asks for this file by the tag.
func load() error {
	// The linker keeps the reason for a failure with the thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	library, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return fmt.Errorf("no NVIDIA driver was found (%w)", err)
	}
	bind := func(function any, name string) {
		address, missing := purego.Dlsym(library, name)
		if missing != nil {
			err = fmt.Errorf("the NVIDIA driver is too old (%w)", missing)
			return
		}
		purego.RegisterFunc(function, address)
	}
	bind(&cu.init, "cuInit")
	bind(&cu.getErrorString, "cuGetErrorString")
	bind(&cu.deviceGetCount, "cuDeviceGetCount")
	bind(&cu.deviceGet, "cuDeviceGet")
	bind(&cu.deviceGetName, "cuDeviceGetName")
	bind(&cu.deviceGetAttr, "cuDeviceGetAttribute")
	bind(&cu.deviceTotalMem, "cuDeviceTotalMem_v2")
	bind(&cu.ctxCreate, "cuCtxCreate_v2")
	bind(&cu.ctxDestroy, "cuCtxDestroy_v2")
	bind(&cu.ctxSetCurrent, "cuCtxSetCurrent")
	bind(&cu.moduleLoadData, "cuModuleLoadData")
	bind(&cu.moduleGetFunction, "cuModuleGetFunction")
	bind(&cu.memGetInfo, "cuMemGetInfo_v2")
	bind(&cu.memAlloc, "cuMemAlloc_v2")
	bind(&cu.memAllocHost, "cuMemAllocHost_v2")
	bind(&cu.streamCreate, "cuStreamCreate")
	bind(&cu.streamSynchronize, "cuStreamSynchronize")
	bind(&cu.memcpyHtoDAsync, "cuMemcpyHtoDAsync_v2")
	bind(&cu.memcpyDtoHAsync, "cuMemcpyDtoHAsync_v2")
	bind(&cu.memsetD32Async, "cuMemsetD32Async")
	bind(&cu.launchKernel, "cuLaunchKernel")
	return err
}
