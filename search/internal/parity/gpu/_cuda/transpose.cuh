// A warp turns 32 nodes into a word for each diagonal, which has a bit for each node.
#pragma once
#include "warp.cuh"

// kept hides where a value comes from, so that the compiler keeps it in a register and does not work it out at each use.
__device__ inline u32 kept(u32 value) { return fromLane(value, lane()); }

// Transposer turns two 32 by 32 matrices of bits. Each lane has a word of both.
struct Transposer {
  u32 send[2], forX[2], forY[2], turn[3], take[3];

  __device__ Transposer() {
    send[0] = kept(lane() & 16 ? 0x5410 : 0x7632), forX[0] = kept(lane() & 16 ? 0x3254 : 0x5410), forY[0] = kept(lane() & 16 ? 0x3276 : 0x7610);
    send[1] = kept(lane() & 8 ? 0x6420 : 0x7531), forX[1] = kept(lane() & 8 ? 0x3514 : 0x5240), forY[1] = kept(lane() & 8 ? 0x3716 : 0x7260);
    const u32 lowBits[3] = {0x55555555, 0x33333333, 0x0F0F0F0F};
#pragma unroll
    for (u32 i = 0; i < 3; i++) {
      bool upper = lane() >> i & 1;
      turn[i] = kept(upper ? 32 - (1 << i) : 1 << i);
      take[i] = kept(upper ? lowBits[i] : ~lowBits[i]);
    }
  }

  __device__ Node operator()(Node node) const {
#pragma unroll
    for (u32 i = 0; i < 2; i++) {
      const u32 other = __shfl_xor_sync(everyLane, __byte_perm(node.x, node.y, send[i]), 16 >> i);
      node = Node{__byte_perm(node.x, other, forX[i]), __byte_perm(node.y, other, forY[i])};
    }
    constexpr u32 secondWhere = (inA & ~inC) | (inB & inC);
#pragma unroll
    for (u32 i = 0; i < 3; i++) {
      // Two lanes swap half of each word, so one shuffle serves both words.
      const u32 other = __shfl_xor_sync(everyLane, combine<secondWhere>(__funnelshift_r(node.y, node.y, turn[i]), node.x, take[i]), 1 << i);
      node = Node{combine<secondWhere>(node.x, __funnelshift_l(other, other, turn[i]), take[i]), combine<secondWhere>(node.y, other, take[i])};
    }
    return node;
  }
};
