// A warp makes one list at a time, from the lists that lack one of its columns.
#pragma once
#include "warp.cuh"

// Each lane has so many loads under way at once.
constexpr u32 loadsAtOnce = 4, nodesAtOnce = loadsAtOnce * warpLanes;

// Share is a warp's job, and its lists: first, first + stride and so on.
struct Share {
  Job *job;
  u32 first, stride;
  u32 from, part, partBits;
  Row row;

  // Neighbouring warps make the same list for sibling jobs, so its sources are fetched once.
  __device__ explicit Share(const Step &step) : stride(gridDim.x * warpsInBlock) {
    u32 eldest = step.jobs[blockIdx.y].eldest, siblings = step.jobs[blockIdx.y].siblings;
    u32 place = (blockIdx.y - eldest) * stride + blockIdx.x * warpsInBlock + warpInBlock();
    first = place / siblings;
    job = &step.jobs[eldest + place - first * siblings];
    from = job->from, part = job->part, partBits = job->partBits, row = job->row;
  }

  // source is, in lane c, the nodes that may take the row's cell in column c.
  __device__ Span source(const Step &step, u32 set) const {
    Span span = {0, 0};
    if ((set & row.open) >> lane() & 1) {
      span = reinterpret_cast<const Span *>(step.arena)[from + __ldg(&step.places[set ^ 1 << lane()]) - 1];
    }
    if (partBits > 0) {
      u32 begin = u64(span.length) * part >> partBits, end = u64(span.length) * (part + 1) >> partBits;
      span = {span.start + begin, end - begin};
    }
    return span;
  }
};

// gather appends to out the nodes of each source that can take its cell, and returns how many out holds.
// After each nodesAtOnce, drain may take some from the end, and says how many are left.
template <class Drain> __device__ inline u32 gather(const Node *arena, Span source, Row row, Node *out, Drain drain) {
  u32 count = 0;
  for (u32 columns = vote(source.length > 0); columns != 0;) {
    u32 column = 31 - __clz(columns), bit = 1u << column;
    columns ^= bit;
    const u32 rising = bit << row.rising, falling = bit << row.falling;
    const Node *in = arena + (fromLane(source.start, column) + lane());
    for (int left = fromLane(source.length, column); left > 0; left -= nodesAtOnce, in += nodesAtOnce) {
      const int leftHere = left - lane();
      Node nodes[loadsAtOnce];
#pragma unroll
      for (int i = 0; i < int(loadsAtOnce); i++) {
        if (leftHere > i * int(warpLanes)) nodes[i] = __ldg(in + i * warpLanes);
      }
#pragma unroll
      for (int i = 0; i < int(loadsAtOnce); i++) {
        if (i > 0 && left <= i * int(warpLanes)) break;
        bool fits = leftHere > i * int(warpLanes) && ((nodes[i].x & rising) | (nodes[i].y & falling)) == 0;
        u32 fitting = vote(fits);
        if (fits) out[count + __popc(fitting & lanesBelow())] = Node{nodes[i].x + rising, nodes[i].y + falling};
        count += __popc(fitting);
      }
      count = drain(count);
    }
  }
  return count;
}
