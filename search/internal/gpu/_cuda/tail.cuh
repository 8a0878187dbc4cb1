// The last two rows are counted without being placed.
#pragma once
#include "gather.cuh"

// A slice is 64 nodes. For each cell of the tail it has a bit for each node that leaves the cell free.
constexpr u32 sliceNodes = 64;
constexpr u32 sliceRoom = 256, mostSlices = 7;
constexpr u32 mostCells = mostTailRows * mostColumns, mostEndings = mostColumns * (mostColumns - 1) / 2;

// Ending is two columns that complete a list's set. It has the place of each among the tail's cells.
struct alignas(8) Ending { u32 goalAndGap; u16 lower, higher; };

// Bench is a warp's shared memory.
struct Bench {
  Node waiting[sliceNodes + nodesAtOnce];
  uint2 slices[sliceRoom]; // by column, row and slice
  Ending endings[mostEndings];
  u16 cells[mostCells];    // the rising diagonal, the falling one in the high byte, and closedCell
  Row rows[mostTailRows];
  u8 columns[mostColumns]; // those that the list lacks
};
constexpr u32 closedCell = 0x8000;

// ColumnPairs lists (0, 1), (0, 2), (1, 2), (0, 3) and so on, the higher in the high four bits.
struct ColumnPairs {
  u8 at[mostCells] = {};
  constexpr ColumnPairs() {
    for (u32 high = 1, pair = 0; high < mostColumns; high++) {
      for (u32 low = 0; low < high; low++) at[pair++] = high << 4 | low;
    }
  }
};
__device__ const ColumnPairs columnPairs;

// SmallDivisor divides numbers below 2^10 by one below 2^6.
struct SmallDivisor {
  u32 inverse;
  __device__ explicit SmallDivisor(u32 by) : inverse(0x10000 / by + 1) {}
  __device__ u32 into(u32 number) const { return number * inverse >> 16; }
};

// TailCounter counts a leaf's lists. A lane has one row set throughout, and takes its turn at the
// endings. So neighbouring lanes add to neighbouring entries.
struct TailCounter {
  const Step &step;
  Bench &bench;
  const Transposer transpose;
  const SmallDivisor rows;
  u32 rowCount, cellCount, depth, rowSets, endingsAtOnce;
  // This lane's:
  u32 firstEnding, rowGap, firstEntry;
  const uint2 *upper, *lower;
  u64 added = 0;
  // The current list's:
  u32 endingCount, filled = 0;

  __device__ TailCounter(const Step &step, Bench &bench, const Tail &tail, u32 table) : step(step), bench(bench), rows(tail.rowCount) {
    if (lane() < mostTailRows) bench.rows[lane()] = tail.rows[lane()];
    rowCount = tail.rowCount, cellCount = tail.rowCount * step.tailColumns, rowSets = tail.rowSetCount;
    // An odd depth puts neighbouring cells in different banks.
    for (depth = mostSlices; depth * cellCount > sliceRoom;) depth -= 2;
    const SmallDivisor byRowSets(rowSets);
    endingsAtOnce = byRowSets.into(warpLanes), firstEnding = byRowSets.into(lane());
    const u32 rowSet = lane() - firstEnding * rowSets, one = tail.rowSets[rowSet][0], other = tail.rowSets[rowSet][1];
    if (firstEnding == endingsAtOnce) firstEnding = mostEndings; // a lane that is left over
    rowGap = abs(int(tail.rows[one].rising) - int(tail.rows[other].rising));
    upper = bench.slices + one * depth, lower = bench.slices + other * depth;
    firstEntry = table + rowSet;
  }

  // begin lists the cells and the endings of a set of columns.
  __device__ void begin(u32 set) {
    const u32 lacking = step.columns & ~set;
    __syncwarp();
    if (lacking >> lane() & 1) bench.columns[__popc(lacking & lanesBelow())] = lane();
    __syncwarp();
#pragma unroll 1
    for (u32 first = 0; first < cellCount; first += warpLanes) {
      const u32 cell = min(first + lane(), cellCount - 1), place = rows.into(cell), column = bench.columns[place];
      const Row row = bench.rows[cell - place * rowCount];
      bench.cells[first + lane()] = (row.rising + column) | (row.falling + column) << 8 | (row.open >> column & 1 ? 0 : closedCell);
    }
    endingCount = 0;
    const u32 pairs = step.tailColumns * (step.tailColumns - 1) / 2, columnSize = rowCount * depth * sizeof(uint2);
#pragma unroll 1
    for (u32 first = 0; first < pairs; first += warpLanes) {
      const u32 pair = __ldg(&columnPairs.at[first + lane()]), low = pair % 16, high = pair / 16;
      const u32 lowColumn = bench.columns[low], highColumn = bench.columns[high];
      const u32 goal = first + lane() < pairs ? __ldg(&step.goals[set | 1 << lowColumn | 1 << highColumn]) : 0;
      const u32 wanted = vote(goal > 0);
      if (goal > 0) {
        bench.endings[endingCount + __popc(wanted & lanesBelow())] =
            Ending{(goal - 1) * rowSets << 8 | (highColumn - lowColumn), u16(low * columnSize), u16(high * columnSize)};
      }
      endingCount += __popc(wanted);
    }
  }

  // slice takes the last sliceNodes of the waiting nodes, or all if there are fewer, and says how many are left.
  template <bool whole> __device__ u32 slice(u32 waiting) {
    const u32 first = whole ? waiting - sliceNodes : 0;
    __syncwarp();
    Node planes[2] = {{~0u, ~0u}, {~0u, ~0u}};
#pragma unroll
    for (u32 half = 0; half < 2; half++) {
      if (!whole && waiting <= half * warpLanes) break;
      if (whole || half * warpLanes + lane() < waiting) planes[half] = bench.waiting[first + half * warpLanes + lane()];
      planes[half] = Node{transpose(planes[half].x), transpose(planes[half].y)};
    }
#pragma unroll 1
    for (u32 firstCell = 0; firstCell < cellCount; firstCell += warpLanes) {
      const u32 cell = firstCell + lane();
      const int diagonals = short(bench.cells[cell]), falling = diagonals >> 8, closed = diagonals >> 15;
      const uint2 free = {~(fromLane(planes[0].x, diagonals) | fromLane(planes[0].y, falling) | closed),
                          ~(fromLane(planes[1].x, diagonals) | fromLane(planes[1].y, falling) | closed)};
      if (cell < cellCount) bench.slices[cell * depth + filled] = free;
    }
    __syncwarp();
    filled++;
    return first;
  }

  template <u32 slices> __device__ void countSlices() {
    auto at = [](const uint2 *row, u32 bytes) { return reinterpret_cast<const uint2 *>(reinterpret_cast<const u8 *>(row) + bytes); };
#pragma unroll 1
    for (u32 index = firstEnding; index < endingCount; index += endingsAtOnce) {
      const Ending ending = bench.endings[index];
      const uint2 *a = at(upper, ending.lower), *b = at(lower, ending.higher), *c = at(upper, ending.higher), *d = at(lower, ending.lower);
      u32 count = 0;
#pragma unroll
      for (u32 i = 0; i < slices; i++) {
        count += __popc(a[i].x & b[i].x) + __popc(a[i].y & b[i].y) + __popc(c[i].x & d[i].x) + __popc(c[i].y & d[i].y);
      }
      // With equal gaps, the two queens would attack each other.
      if (count > 0 && (ending.goalAndGap & 0xFF) != rowGap) {
        atomicAdd(&step.table[firstEntry + (ending.goalAndGap >> 8)], count);
        added += count;
      }
    }
  }

  // count adds the slices to the table, and empties them.
  __device__ void count() {
    switch (filled) {
    case 1: countSlices<1>(); break;
    case 2: countSlices<2>(); break;
    case 3: countSlices<3>(); break;
    case 4: countSlices<4>(); break;
    case 5: countSlices<5>(); break;
    case 6: countSlices<6>(); break;
    case 7: countSlices<7>(); break;
    }
    filled = 0;
  }

  __device__ u32 drain(u32 waiting) {
    while (waiting >= sliceNodes) {
      waiting = slice<true>(waiting);
      if (filled == depth) count();
    }
    return waiting;
  }

  __device__ void end(u32 waiting) {
    if (waiting > 0) slice<false>(waiting);
    count();
  }
};
