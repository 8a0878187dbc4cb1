// The last two rows are counted without being placed.
#pragma once
#include "gather.cuh"

// A slice is 64 nodes. For each cell of the tail it has a bit for each node that leaves the cell free.
constexpr u32 sliceNodes = 64;
constexpr u32 sliceRoom = 256, mostSlices = 7;
constexpr u32 mostCells = mostTailRows * mostColumns, mostEndings = mostColumns * (mostColumns - 1) / 2;

// Bench is a warp's shared memory.
struct Bench {
  Source sources[mostColumns];
  Node waiting[sliceNodes + nodesAtOnce];
  uint2 slices[sliceRoom]; // by column, row and slice
  u16 cells[mostCells];    // the rising diagonal, the falling one in the high byte, and closedCell
  Row rows[mostTailRows];
  uint2 endings[mostEndings];
};
constexpr u32 closedCell = 0x8000;

// TailCounter counts a leaf's lists. A lane has one row set throughout, and takes its turn at the
// endings. So neighbouring lanes add to neighbouring entries.
struct TailCounter {
  const Step &step;
  Bench &bench;
  const Transposer transpose;
  u32 rowCount, perRow, cellCount, depth, columnBytes, rowSets, endingsAtOnce;
  // This lane's:
  u32 firstEnding, rowGap, firstEntry, upper, lower;
  u64 added = 0;
  // The current list's:
  u32 endingCount, filled = 0;
  const uint2 *endings;

  __device__ TailCounter(const Step &step, Bench &bench, const Tail &tail, u32 table) : step(step), bench(bench) {
    if (lane() < mostTailRows) bench.rows[lane()] = tail.rows[lane()];
    rowCount = tail.rowCount, perRow = tail.perRow, cellCount = rowCount * step.lacking, rowSets = tail.rowSetCount;
    // An odd depth puts neighbouring cells in different banks.
    depth = cellCount <= sliceRoom / 7 ? 7 : cellCount <= sliceRoom / 5 ? 5 : cellCount <= sliceRoom / 3 ? 3 : 1;
    columnBytes = rowCount * depth * sizeof(uint2);
    endingsAtOnce = warpLanes * tail.perRowSet >> 16, firstEnding = lane() * tail.perRowSet >> 16;
    const u32 rowSet = lane() - firstEnding * rowSets, one = tail.rowSets[rowSet][0], other = tail.rowSets[rowSet][1];
    if (firstEnding == endingsAtOnce) firstEnding = mostEndings; // a lane that is left over
    rowGap = abs(int(tail.rows[one].rising) - int(tail.rows[other].rising)) << 16;
    upper = one * depth * sizeof(uint2), lower = other * depth * sizeof(uint2);
    firstEntry = table + rowSet;
  }

  // begin lists the cells and the endings of a list.
  __device__ void begin(u32 list) {
    const Lack lack = step.lacks[list];
    endingCount = lack.endings;
    __syncwarp();
#pragma unroll 1
    for (u32 first = 0; first < cellCount; first += warpLanes) {
      const u32 cell = first + lane(), place = cell * perRow >> 16, column = lack.columns >> place * 4 % 64 & 15;
      const Row row = bench.rows[cell - place * rowCount];
      bench.cells[cell] = (row.rising + column) | (row.falling + column) << 8 | (row.open >> column & 1 ? 0 : closedCell);
    }
    endings = reinterpret_cast<const uint2 *>(step.endings) + lack.firstEnding;
#pragma unroll 1
    for (u32 index = lane(); index < endingCount; index += warpLanes) bench.endings[index] = __ldg(&endings[index]);
  }

  // slice takes up to sliceNodes of the waiting nodes.
  template <bool whole> __device__ void slice(const Node *nodes, u32 count) {
    __syncwarp();
    Node planes[2] = {{~0u, ~0u}, {~0u, ~0u}};
#pragma unroll
    for (u32 half = 0; half < 2; half++) {
      if (!whole && count <= half * warpLanes) break;
      if (whole || half * warpLanes + lane() < count) planes[half] = nodes[half * warpLanes + lane()];
      planes[half] = Node{transpose(planes[half].x), transpose(planes[half].y)};
    }
#pragma unroll
    for (u32 firstCell = 0; firstCell < mostCells; firstCell += warpLanes) {
      if (firstCell > 0 && firstCell >= cellCount) break;
      const u32 cell = firstCell + lane();
      const int diagonals = short(bench.cells[cell]), falling = diagonals >> 8, closed = diagonals >> 15;
      const uint2 free = {~(fromLane(planes[0].x, diagonals) | fromLane(planes[0].y, falling) | closed),
                          ~(fromLane(planes[1].x, diagonals) | fromLane(planes[1].y, falling) | closed)};
      if (cell < cellCount) bench.slices[cell * depth + filled] = free;
    }
    __syncwarp();
    filled++;
  }

  // countWords takes so many halves of slices.
  template <u32 words> __device__ void countWords() {
    u32 sum = 0;
#pragma unroll 1
    for (u32 index = firstEnding; index < endingCount; index += endingsAtOnce) {
      const uint2 ending = bench.endings[index];
      // One instruction picks a column's byte out of the ending, and finds its cell in a row.
      auto at = [&](u32 row, u32 column) {
        return reinterpret_cast<const uint2 *>(reinterpret_cast<const u8 *>(bench.slices) + __dp2a_lo(columnBytes << 16 * column, ending.x, row));
      };
      const uint2 *a = at(upper, 0), *b = at(lower, 1), *c = at(upper, 1), *d = at(lower, 0);
      u32 count = 0;
#pragma unroll
      for (u32 i = 0; i < (words + 1) / 2; i++) {
        count += __popc(a[i].x & b[i].x) + __popc(c[i].x & d[i].x);
        if (2 * i + 1 < words) count += __popc(a[i].y & b[i].y) + __popc(c[i].y & d[i].y);
      }
      // With equal gaps, the two queens would attack each other.
      if (count > 0 && (ending.x & 0xFF0000) != rowGap) {
        atomicAdd(&step.table[firstEntry + ending.y * rowSets], count);
        sum += count;
      }
    }
    added += sum;
  }

  // count adds the slices to the table, and empties them.
  template <u32 least, u32 most> __device__ void count(u32 words) {
    if constexpr (least == most) {
      countWords<least>();
      filled = 0;
    } else if (constexpr u32 middle = least + (most - least) / 3; words <= middle) {
      count<least, middle>(words);
    } else {
      count<middle + 1, most>(words);
    }
  }

  __device__ u32 drain(u32 waiting) {
    while (waiting >= sliceNodes) {
      waiting -= sliceNodes;
      slice<true>(bench.waiting + waiting, sliceNodes);
      if (filled == depth) {
        depth == 7 ? countWords<14>() : depth == 5 ? countWords<10>() : depth == 3 ? countWords<6>() : countWords<2>();
        filled = 0;
      }
    }
    return waiting;
  }

  __device__ void finish(u32 waiting) {
    const u32 words = 2 * filled + (waiting + warpLanes - 1) / warpLanes;
    if (waiting > 0) slice<false>(bench.waiting, waiting);
    if (words > 0) count<1, 2 * mostSlices>(words);
  }
};
