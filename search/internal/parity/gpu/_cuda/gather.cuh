// A warp makes one list at a time, from the lists that lack one of its columns.
#pragma once
#include "warp.cuh"

// Each lane has up to four loads under way at once.
constexpr u32 nodesAtOnce = 4 * warpLanes;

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
    if ((set & ~u32(row.closed)) >> lane() & 1) {
      span = reinterpret_cast<const Span *>(step.arena)[from + __ldg(&step.places[set ^ 1 << lane()])];
    }
    if (partBits > 0) {
      u32 begin = u64(span.length) * part >> partBits, end = u64(span.length) * (part + 1) >> partBits;
      span = {span.start + begin, end - begin};
    }
    return span;
  }
};

// sift appends the nodes that can take the cell. All the loads but the last are whole.
template <int loads> __device__ inline u32 sift(const Node *in, const Source &source, Node *out, u32 count) {
  Node nodes[loads];
#pragma unroll
  for (int i = 0; i < loads; i++) {
    nodes[i] = Node{~0u, ~0u};
    if (i + 1 < loads || int(i * warpLanes + lane()) < source.length) nodes[i] = __ldg(in + i * warpLanes);
  }
#pragma unroll
  for (int i = 0; i < loads; i++) {
    const bool fits = ((nodes[i].x & source.rising) | (nodes[i].y & source.falling)) == 0;
    const u32 fitting = vote(fits);
    if (fits) out[count + __popc(fitting & lanesBelow())] = Node{nodes[i].x + source.rising, nodes[i].y + source.falling};
    count += __popc(fitting);
  }
  return count;
}

// gather appends the nodes of each lane's span that can take the row's cell in that column, and returns
// how many out holds. After each few, drain may take some from the end, and says how many are left.
// If room is not 0, out never holds more.
template <u32 room, class Drain> __device__ inline u32 gather(const Node *arena, Span span, Row row, Node *out, Drain drain) {
  u32 count = 0;
#pragma unroll 1
  for (u32 columns = vote(span.length > 0); columns != 0;) {
    const u32 column = 31 - __clz(columns);
    columns ^= 1u << column;
    Source source = {fromLane(span.start, column), int(fromLane(span.length, column)), 1u << (column + row.rising) % 32, 1u << (column + row.falling) % 32};
    do {
      const Node *in = arena + (source.start + lane());
      const int most = room > 0 ? min(nodesAtOnce, (room - count) / warpLanes * warpLanes) : nodesAtOnce, some = min(source.length, most);
      if (some > 2 * int(warpLanes)) {
        count = some > 3 * int(warpLanes) ? sift<4>(in, source, out, count) : sift<3>(in, source, out, count);
      } else {
        count = some > int(warpLanes) ? sift<2>(in, source, out, count) : sift<1>(in, source, out, count);
      }
      count = drain(count);
      source.start += most, source.length -= most;
    } while (source.length > 0);
  }
  return count;
}
