// The last two rows are counted without being placed.
#pragma once
#include "gather.cuh"
#include "transpose.cuh"

// A slice is 64 nodes. For each cell of the tail it has a bit for each node that leaves the cell free.
constexpr u32 sliceNodes = 64, mostSlices = 7;
constexpr u32 mostCells = mostTailRows * mostColumns;
constexpr u32 closedCell = 0x8000;

// The launch gives each warp Step::sliceRoom of these. They go by column, row and slice.
extern __shared__ uint2 sliceMemory[];

// countFree is how many nodes leave a and b free, plus how many leave c and d, in so many halves of slices.
template <u32 words> __device__ inline u32 countFree(const uint2 *a, const uint2 *b, const uint2 *c, const uint2 *d) {
  if constexpr (words == 1) return __popc(a->x & b->x) + __popc(c->x & d->x);
  // Counting bits is slow, so ones keeps the low bit of each place's sum, and only the carries are counted.
  u32 ones = 0, carries = 0;
  auto add = [&](u32 a, u32 b, u32 c, u32 d) {
    constexpr u32 flipWhereBoth = inA ^ (inB & inC), falls = (inA & ~inB) | (inB & ~inC);
    const u32 once = combine<flipWhereBoth>(ones, a, b), twice = combine<flipWhereBoth>(once, c, d);
    carries += __popc(combine<falls>(ones, once, twice));
    ones = twice;
  };
#pragma unroll
  for (u32 i = 0; i < (words + 1) / 2; i++) {
    const uint2 cells[4] = {a[i], b[i], c[i], d[i]}; // each is one load
    add(cells[0].x, cells[1].x, cells[2].x, cells[3].x);
    if (2 * i + 1 < words) add(cells[0].y, cells[1].y, cells[2].y, cells[3].y);
  }
  return 2 * carries + __popc(ones);
}

// TailCounter counts a leaf's lists. Neighbouring lanes have neighbouring row sets, and so add to neighbouring entries.
struct TailCounter {
  const Step &step;
  Bench &bench;
  uint2 *slices;
  const Transposer transpose;
  u32 rowCount, perRow, rowSets, perRowSet, firstEntry;
  u64 added = 0;
  // The current list's:
  u32 cellCount, depth, firstEnding, endingCount, filled = 0;
  // This lane's cells, two to a word. Each has the rising diagonal, the falling one in the high byte, and closedCell.
  u32 cells[mostCells / warpLanes / 2];

  __device__ TailCounter(const Step &step, Bench &bench, const Tail &tail, u32 table)
      : step(step), bench(bench), slices(sliceMemory + warpInBlock() * step.sliceRoom) {
    rowCount = tail.rowCount, perRow = tail.perRow, rowSets = tail.rowSetCount;
    if (lane() < mostTailRows) bench.rows[lane()] = tail.rows[lane()];
    if (lane() < rowSets) bench.rowSets[lane()] = describe(tail, lane());
    perRowSet = tail.perRowSet, firstEntry = table;
    __syncwarp();
  }

  // describe has a byte for where each row of a row set starts in one slice. Their distance is 16 bits above an Ending's.
  __device__ static u32 describe(const Tail &tail, u32 rowSet) {
    const u32 one = tail.rowSets[rowSet][0], other = tail.rowSets[rowSet][1];
    return (one | other << 8) * sizeof(uint2) | abs(int(tail.rows[one].rising) - int(tail.rows[other].rising)) << 20;
  }

  // begin lists the cells of a list.
  __device__ void begin(u32 list) {
    const Lack &lack = step.lacks[list];
    const uint2 head = __ldg(reinterpret_cast<const uint2 *>(&lack));
    const u32 lacked = __ldg(&lack.columns[lane() % mostColumns]);
    firstEnding = head.x, endingCount = head.y & 0xFFFF, cellCount = rowCount * (head.y >> 16);
    // An odd depth puts neighbouring cells in different banks.
    depth = 7 * cellCount <= step.sliceRoom ? 7 : 5 * cellCount <= step.sliceRoom ? 5 : 3 * cellCount <= step.sliceRoom ? 3 : 1;
#pragma unroll
    for (u32 turn = 0; turn < mostCells / warpLanes; turn++) {
      if (turn > 0 && turn * warpLanes >= cellCount) break;
      const u32 cell = turn * warpLanes + lane(), place = cell * perRow >> 20, column = fromLane(lacked, place);
      const u32 row = reinterpret_cast<const u32 *>(bench.rows)[cell - place * rowCount];
      const u32 diagonals = (row & 0xFFFF) + column * 0x101 + (row >> 16 >> column & 1) * closedCell;
      cells[turn / 2] = turn % 2 == 0 ? diagonals : cells[turn / 2] | diagonals << 16;
    }
  }

  // slice takes up to sliceNodes of the waiting nodes.
  template <bool whole> __device__ void slice(const Node *nodes, u32 count) {
    __syncwarp();
    Node planes[2] = {{~0u, ~0u}, {~0u, ~0u}};
#pragma unroll
    for (u32 half = 0; half < 2; half++) {
      if (!whole && count <= half * warpLanes) break;
      if (whole || half * warpLanes + lane() < count) planes[half] = nodes[half * warpLanes + lane()];
      planes[half] = transpose(planes[half]);
    }
    uint2 *mine = slices + (lane() * depth + filled);
#pragma unroll
    for (u32 turn = 0; turn < mostCells / warpLanes; turn++, mine += warpLanes * depth) {
      if (turn > 0 && turn * warpLanes >= cellCount) break;
      const int diagonals = short(cells[turn / 2] >> turn % 2 * 16), falling = diagonals >> 8, closed = diagonals >> 15;
      constexpr u32 none = ~(inA | inB | inC) & 0xFF;
      const uint2 free = {combine<none>(fromLane(planes[0].x, diagonals), fromLane(planes[0].y, falling), closed),
                          combine<none>(fromLane(planes[1].x, diagonals), fromLane(planes[1].y, falling), closed)};
      if (lane() < cellCount - turn * warpLanes) *mine = free;
    }
    __syncwarp();
    filled++;
  }

  // countWords adds so many halves of slices to the table.
  template <u32 words> __device__ void countWords() {
    const u32 columnBytes = rowCount * depth * sizeof(uint2);
    u32 sum = 0;
#pragma unroll 1
    for (u32 item = lane(); item < endingCount * rowSets; item += warpLanes) {
      const u32 index = item * perRowSet >> 20, place = item - index * rowSets, rowSet = bench.rowSets[place], entry = firstEntry + place;
      const u32 ending = __ldg(reinterpret_cast<const u32 *>(step.endings) + (firstEnding + index));
      // One instruction picks a row's byte out of the row set, and another a column's out of the ending.
      auto at = [&](u32 row, u32 column) {
        const u32 bytes = __dp2a_lo(columnBytes << 16 * column, ending & 0xF0F, __dp2a_lo(depth << 16 * row, rowSet, 0u));
        return reinterpret_cast<const uint2 *>(reinterpret_cast<const u8 *>(slices) + bytes);
      };
      const u32 count = countFree<words>(at(0, 0), at(1, 1), at(0, 1), at(1, 0));
      // With equal gaps, the two queens would attack each other.
      if (count > 0 && ((ending ^ rowSet >> 16) & 0xF0) != 0) {
        atomicAdd(&step.table[entry + (ending >> 16) * rowSets], count);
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
