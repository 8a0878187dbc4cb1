// A stand-in for NVIDIA's driver. It runs the kernel's source, and not its PTX. cudatest.go gives its settings.
#include <cstdio>
#include <cstring>
#include <mutex>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

#include "warp.h"

#include "kernels.cu"

__shared__ uint2 sliceMemory[(48 << 10) / sizeof(uint2)];

namespace {
enum Status { success = 0, outOfMemory = 2, invalidContext = 201, notFound = 500, launchFailed = 719 };

long setting(const char *name, long usual) {
  const char *text = getenv((std::string("STAND_IN_") + name).c_str());
  return text && atol(text) > 0 ? atol(text) : usual;
}

long settingOf(int device, const char *name, long usual) { return device == 0 ? setting(name, usual) : usual; }

// faulty looks for a file that a test has made. One whose name ends in "-once" is used up.
bool faulty(const std::string &fault) {
  const char *folder = getenv("STAND_IN_FAULTS");
  if (!folder) return false;
  std::string path = std::string(folder) + "/" + fault;
  return access(path.c_str(), F_OK) == 0 || unlink((path + "-once").c_str()) == 0;
}

thread_local long card = -1;
std::mutex oneLaunch;

struct Function {
  const char *name;
  void (*call)(void *argument);
} functions[] = {
    {"extend", [](void *argument) { extend(*static_cast<Step *>(argument)); }},
    {"finish", [](void *argument) { finish(*static_cast<Step *>(argument)); }},
    {"multiply", [](void *argument) { multiply(*static_cast<Product *>(argument)); }},
    {"tally", [](void *argument) { tally(*static_cast<Tally *>(argument)); }},
};

Status allocate(void **address, size_t bytes) {
  *address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return *address == MAP_FAILED ? outOfMemory : success;
}

Status copy(void *to, const void *from, size_t bytes) { return memcpy(to, from, bytes), card < 0 ? invalidContext : success; }
} // namespace

extern "C" {
Status cuInit(unsigned) { return success; }
Status cuGetErrorString(Status status, const char **text) { return *text = status == launchFailed ? "unspecified launch failure" : "other", success; }
Status cuDeviceGetCount(int *count) { return *count = setting("CARDS", 0), success; }
Status cuDeviceGet(int *device, int ordinal) { return *device = ordinal, success; }
Status cuDeviceGetName(char *name, int size, int device) { return snprintf(name, size, "Stand-in %d", device), success; }
Status cuDeviceGetAttribute(int *value, int attribute, int device) {
  enum { major = 75, sharedBytes = 81 };
  return *value = attribute == major ? settingOf(device, "MAJOR", 9) : attribute == sharedBytes ? 100 << 10 : 0, success;
}
Status cuDeviceTotalMem_v2(size_t *bytes, int device) { return *bytes = settingOf(device, "MB", 4096) << 20, success; }
Status cuMemGetInfo_v2(size_t *free, size_t *total) { return cuDeviceTotalMem_v2(free, card), cuDeviceTotalMem_v2(total, card); }
Status cuCtxCreate_v2(long *context, unsigned, int device) { return card = device, *context = device + 1, success; }
Status cuCtxDestroy_v2(long) { return card = -1, success; }
Status cuCtxSetCurrent(long context) { return card = context - 1, success; }
Status cuModuleLoadData(long *module, const char *) { return *module = 1, success; }
Status cuMemAlloc_v2(void **address, size_t bytes) { return allocate(address, bytes); }
Status cuMemAllocHost_v2(void **address, size_t bytes) { return allocate(address, bytes); }
Status cuStreamCreate(long *stream, unsigned) { return *stream = card + 1, success; }
Status cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, long) { return copy(to, from, bytes); }
Status cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, long) { return copy(to, from, bytes); }
Status cuMemsetD32Async(unsigned *to, unsigned value, size_t words, long) { return std::fill_n(to, words, value), success; }

Status cuStreamSynchronize(long stream) {
  if (stream != card + 1) return invalidContext;
  if (faulty("hang-" + std::to_string(card))) {
    for (;;) pause();
  }
  return faulty("error-" + std::to_string(card)) ? launchFailed : success;
}

Status cuModuleGetFunction(Function **found, long, const char *name) {
  for (Function &function : functions) {
    if (strcmp(function.name, name) == 0) return *found = &function, success;
  }
  return notFound;
}

Status cuLaunchKernel(Function *function, unsigned across, unsigned down, unsigned, unsigned threads, unsigned, unsigned, unsigned, long,
                      void **arguments, void **) {
  std::lock_guard<std::mutex> alone(oneLaunch);
  const Product *product = strcmp(function->name, "multiply") == 0 ? static_cast<Product *>(arguments[0]) : nullptr;
  if (product && faulty("table-" + std::to_string(card))) const_cast<u32 *>(product->tables[0])[0] ^= 1;
  warp::body = [&] { function->call(arguments[0]); };
  gridDim = {across, down};
  for (blockIdx.y = 0; blockIdx.y < down; blockIdx.y++) {
    for (blockIdx.x = 0; blockIdx.x < across; blockIdx.x++) {
      for (unsigned first = 0; first < threads; first += warp::lanes) warp::run(first);
    }
  }
  if (product && faulty("count-" + std::to_string(card))) product->limbs[0] += 8;
  return success;
}
}
