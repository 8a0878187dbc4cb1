// Enough of CUDA C++ to run the kernel's source on the processor, one warp at a time.
// Each lane has its own stack, and runs until it needs the others.
#pragma once
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>

#define __device__
#define __global__
#define __shared__ thread_local
#define __launch_bounds__(...)

struct alignas(8) uint2 { unsigned x, y; };
struct alignas(16) uint4 { unsigned x, y, z, w; };
inline uint2 threadIdx, blockIdx, gridDim;
using std::min;

namespace warp {
constexpr unsigned lanes = 32, stackWords = 1 << 13;
alignas(16) inline void *stacks[lanes][stackWords];
inline void *resume[lanes + 1]; // the last is the launcher's
inline unsigned current, firstThread;
inline std::function<void()> body;
// Lanes meet at two boards in turn, since the first may reach the next meeting before the last has left.
inline uint64_t boards[2][lanes];
inline unsigned meetings[lanes];

extern "C" void switchStack(void **from, void *to);
asm(".text; .hidden switchStack; switchStack: push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"
    "mov %rsp, (%rdi); mov %rsi, %rsp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");

inline void turnTo(unsigned next) {
  unsigned from = current;
  current = next, threadIdx.x = firstThread + next;
  switchStack(&resume[from], resume[next]);
}

// meet returns every lane's value.
inline const uint64_t *meet(uint64_t value) {
  uint64_t *board = boards[meetings[current]++ % 2];
  board[current] = value;
  turnTo((current + 1) % lanes);
  return board;
}

inline void begin() {
  body();
  if (meetings[current] != meetings[0]) abort(); // the lanes have parted
  turnTo(current + 1);
}

inline void run(unsigned first) {
  constexpr unsigned savedRegisters = 6;
  for (unsigned lane = 0; lane < lanes; lane++) {
    stacks[lane][stackWords - 2] = reinterpret_cast<void *>(begin);
    resume[lane] = &stacks[lane][stackWords - 2 - savedRegisters], meetings[lane] = 0;
  }
  current = lanes, firstThread = first;
  turnTo(0);
}
} // namespace warp

inline void __syncwarp() { warp::meet(0); }
inline unsigned __shfl_sync(unsigned, unsigned value, unsigned lane) { return warp::meet(value)[lane % warp::lanes]; }
template <class T> T __shfl_xor_sync(unsigned, T value, unsigned distance) { return warp::meet(value)[warp::current ^ distance]; }

inline unsigned __ballot_sync(unsigned, bool yes) {
  const uint64_t *board = warp::meet(yes);
  unsigned votes = 0;
  for (unsigned lane = 0; lane < warp::lanes; lane++) votes |= board[lane] << lane;
  return votes;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned order) {
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= ((uint64_t(high) << 32 | low) >> 8 * (order >> 4 * i & 7) & 0xFF) << 8 * i;
  return result;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return (uint64_t(high) << 32 | low) << by % 32 >> 32; }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return (uint64_t(high) << 32 | low) >> by % 32; }
inline unsigned __dp2a_lo(unsigned halves, unsigned bytes, unsigned sum) { return sum + (halves & 0xFFFF) * (bytes & 0xFF) + (halves >> 16) * (bytes >> 8 & 0xFF); }
template <unsigned table> unsigned combine(unsigned a, unsigned b, unsigned c) {
  unsigned result = 0;
  for (unsigned row = 0; row < 8; row++) result |= table >> row & 1 ? (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) : 0;
  return result;
}
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __clz(unsigned x) { return __builtin_clz(x); }
template <class T> T __ldg(const T *at) { return *at; }
template <class T> T atomicAdd(T *at, T amount) { return (*at += amount) - amount; }
