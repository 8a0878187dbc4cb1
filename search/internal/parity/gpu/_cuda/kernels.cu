// The parity method on a GPU. docs/gpu.md describes it, and scripts/ptx compiles it.
#include "tail.cuh"

// So many blocks should fit on a multiprocessor, which limits their registers.
constexpr u32 extendBlocks = 12, finishBlocks = 9;

// extend makes each job's lists. A list gets room for all the nodes of its sources, so one pass is enough.
extern "C" __global__ void __launch_bounds__(warpsInBlock *warpLanes, extendBlocks) extend(const Step step) {
  __shared__ Source sources[warpsInBlock][mostColumns];
  const Share share(step);
  Span *spans = reinterpret_cast<Span *>(step.arena) + share.job->out;
  u32 kept = 0;
  for (u32 list = share.first; list < step.lists; list += share.stride) {
    const Span source = share.source(step, __ldg(&step.sets[list]));
    const u32 room = (sumOfLanes(source.length) + lineNodes - 1) / lineNodes * lineNodes;
    Span made = {0, 0};
    if (lane() == 0 && room > 0) made.start = atomicAdd(&share.job->next, room);
    made.start = fromLane(made.start, 0);
    made.length = gather(step.arena, source, share.row, sources[warpInBlock()], step.arena + made.start, [](u32 count) { return count; });
    if (lane() == 0) spans[list] = made;
    kept += made.length;
  }
  if (lane() == 0 && kept > 0) atomicAdd(&share.job->kept, kept);
}

// finish makes the lists of each job's leaf in shared memory, and adds their tails to the table.
extern "C" __global__ void __launch_bounds__(warpsInBlock *warpLanes, finishBlocks) finish(const Step step) {
  __shared__ Bench benches[warpsInBlock];
  Bench &bench = benches[warpInBlock()];
  const Share share(step);
  TailCounter counter(step, bench, step.tails[share.job->tail], share.job->out);
  for (u32 list = share.first; list < step.lists; list += share.stride) {
    const Span source = share.source(step, __ldg(&step.sets[list]));
    counter.begin(list);
    counter.finish(gather(step.arena, source, share.row, bench.sources, bench.waiting, [&](u32 waiting) { return counter.drain(waiting); }));
  }
  const u64 added = sumOfLanes(counter.added);
  if (lane() == 0 && added > 0) atomicAdd(&step.added[blockIdx.x % addedLines * lineNodes], added);
}

// multiply sums the weighted products of the tables. A thread has one unit, and a share of the goals.
extern "C" __global__ void multiply(const Product product) {
  // A warp has 8 by 4 units, since black's entries run along one side and white's along the other.
  const u32 across = (product.rowSets[0] + 7) / 8, warp = blockIdx.x * warpsInBlock + warpInBlock();
  const u32 rowSets[2] = {warp % across * 8 + lane() % 8, warp / across * 4 + lane() / 8};
  Sums sums = {};
  if (rowSets[0] < product.rowSets[0] && rowSets[1] < product.rowSets[1]) {
    const u32 *counts[2];
    u32 strides[2];
#pragma unroll
    for (u32 colour = 0; colour < 2; colour++) {
      const Entries entries = product.entries[colour][rowSets[colour]];
      counts[colour] = product.tables[colour] + rowSets[1 - colour] * product.rowSets[colour] * product.goals + entries.first;
      strides[colour] = entries.stride;
    }
    const u32 unitWeight = product.unitWeights[rowSets[0] * product.rowSets[1] + rowSets[1]];
    const u32 end = product.goals * (blockIdx.y + 1) / gridDim.y;
    for (u32 goal = product.goals * blockIdx.y / gridDim.y; goal < end; goal++) {
      const u32 black = __ldg(&counts[0][goal * strides[0]]), white = __ldg(&counts[1][goal * strides[1]]);
      const u64 pairs = u64(black) * white, weight = unitWeight * __ldg(&product.goalWeights[goal]);
      sums.low += (pairs & 0xFFFFFFFF) * weight, sums.high += (pairs >> 32) * weight;
      sums.entries[0] += black, sums.entries[1] += white;
    }
  }
  sums = {sumOfLanes(sums.low), sumOfLanes(sums.high), {sumOfLanes(sums.entries[0]), sumOfLanes(sums.entries[1])}};
  if (lane() == 0) {
    atomicAdd(&product.sums->low, sums.low), atomicAdd(&product.sums->high, sums.high);
    atomicAdd(&product.sums->entries[0], sums.entries[0]), atomicAdd(&product.sums->entries[1], sums.entries[1]);
  }
}
