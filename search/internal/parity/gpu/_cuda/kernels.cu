// The parity method on a GPU. docs/gpu.md describes it, and scripts/ptx compiles it.
#include "tail.cuh"

// So many blocks should fit on a multiprocessor, which limits their registers.
constexpr u32 extendBlocks = 12, finishBlocks = 9;

// extend makes each job's lists. A list gets room for all the nodes of its sources, so one pass is enough.
extern "C" __global__ void __launch_bounds__(warpsInBlock *warpLanes, extendBlocks) extend(const Step step) {
  const Share share(step);
  Span *spans = reinterpret_cast<Span *>(step.arena) + share.job->out;
  u32 kept = 0;
  for (u32 list = share.first; list < step.lists; list += share.stride) {
    const Span source = share.source(step, __ldg(&step.sets[list]));
    const u32 room = (sumOfLanes(source.length) + lineNodes - 1) / lineNodes * lineNodes;
    Span made = {0, 0};
    if (lane() == 0 && room > 0) made.start = atomicAdd(&share.job->next, room);
    made.start = fromLane(made.start, 0);
    made.length = gather<0>(step.arena, source, share.row, step.arena + made.start, [](u32 count) { return count; });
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
    counter.finish(gather<waitingRoom>(step.arena, source, share.row, bench.waiting, [&](u32 waiting) { return counter.drain(waiting); }));
  }
  const u64 added = sumOfLanes(counter.added);
  if (lane() == 0 && added > 0) atomicAdd(&step.added[blockIdx.x % addedLines * lineNodes], added);
}

// multiply sums the weighted products of the tables. A thread has one meeting of rows, and a share of those of columns.
extern "C" __global__ void multiply(const Product product) {
  const u32 index = blockIdx.x * warpsInBlock * warpLanes + threadIdx.x;
  u64 low = 0, high = 0;
  if (index < product.rowCount) {
    const Meeting rows = product.rows[index];
    const u32 *counts[2];
    u32 strides[2];
#pragma unroll
    for (u32 colour = 0; colour < 2; colour++) {
      const Entries entries = product.entries[colour][rows.of[colour]];
      counts[colour] = product.tables[colour] + entries.rowSetsBefore * product.goals[colour] + entries.place;
      strides[colour] = entries.stride;
    }
    const u32 end = product.columnCount * (blockIdx.y + 1) / gridDim.y;
    for (u32 next = product.columnCount * blockIdx.y / gridDim.y; next < end; next++) {
      const Meeting &columns = product.columns[next];
      const u64 pairs = u64(__ldg(&counts[0][__ldg(&columns.of[0]) * strides[0]])) * __ldg(&counts[1][__ldg(&columns.of[1]) * strides[1]]);
      const u32 weight = rows.weight * __ldg(&columns.weight);
      low += (pairs & 0xFFFFFFFF) * weight, high += (pairs >> 32) * weight;
    }
  }
  low = sumOfLanes(low), high = sumOfLanes(high) + (low >> 32);
  const u64 limb = lane() == 0 ? low & 0xFFFFFFFF : lane() == 1 ? high & 0xFFFFFFFF : high >> 32;
  if (lane() < 3 && limb > 0) atomicAdd(&product.limbs[lane()], limb);
}

// tally sums a table's entries.
extern "C" __global__ void tally(const Tally tally) {
  u64 sum = 0;
  for (u32 index = blockIdx.x * warpsInBlock * warpLanes + threadIdx.x; index < tally.quads; index += gridDim.x * warpsInBlock * warpLanes) {
    const uint4 quad = __ldg(&tally.table[index]);
    sum += u64(quad.x) + quad.y + quad.z + quad.w;
  }
  sum = sumOfLanes(sum);
  if (lane() == 0 && sum > 0) atomicAdd(tally.sum, sum);
}
