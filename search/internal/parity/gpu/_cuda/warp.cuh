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

// Transposer turns a 32 by 32 matrix of bits, of which each lane has a word.
struct Transposer {
  u32 byteOrder[2], turn[3], take[3];

  __device__ Transposer() {
    byteOrder[0] = lane() & 16 ? 0x3276 : 0x5410;
    byteOrder[1] = lane() & 8 ? 0x3715 : 0x6240;
    const u32 lowBits[3] = {0x55555555, 0x33333333, 0x0F0F0F0F};
#pragma unroll
    for (u32 i = 0; i < 3; i++) {
      bool upper = lane() >> i & 1;
      turn[i] = upper ? 32 - (1 << i) : 1 << i;
      take[i] = upper ? lowBits[i] : ~lowBits[i];
    }
  }

  __device__ u32 operator()(u32 word) const {
    word = __byte_perm(word, __shfl_xor_sync(everyLane, word, 16), byteOrder[0]);
    word = __byte_perm(word, __shfl_xor_sync(everyLane, word, 8), byteOrder[1]);
#pragma unroll
    for (u32 i = 0; i < 3; i++) {
      u32 other = __shfl_xor_sync(everyLane, word, 1 << i);
      word ^= (word ^ __funnelshift_l(other, other, turn[i])) & take[i];
    }
    return word;
  }
};
