// Steps that a warp's 32 lanes take together.
#pragma once
#include "layout.cuh"

__device__ inline u32 lane() { return threadIdx.x % warpLanes; }

__device__ inline u32 lanesBelow() { return (1u << lane()) - 1; }

__device__ inline u32 vote(bool yes) { return __ballot_sync(everyLane, yes); }

// fromLane looks only at the low five bits of the lane's number.
__device__ inline u32 fromLane(u32 value, u32 source) { return __shfl_sync(everyLane, value, source); }

// warpInBlock comes by a shuffle, which tells the compiler that all lanes agree on it.
__device__ inline u32 warpInBlock() { return fromLane(threadIdx.x / warpLanes, 0); }

template <class Number> __device__ inline Number sumOfLanes(Number value) {
#pragma unroll
  for (u32 distance = warpLanes / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(everyLane, value, distance);
  return value;
}

// combine is any bitwise function of three words, in one instruction. Its table is that function of these three.
constexpr u32 inA = 0xF0, inB = 0xCC, inC = 0xAA;
#ifdef __CUDACC__ // the tests' stand-in has its own
template <u32 table> __device__ inline u32 combine(u32 a, u32 b, u32 c) {
  u32 result;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(table));
  return result;
}
#endif
