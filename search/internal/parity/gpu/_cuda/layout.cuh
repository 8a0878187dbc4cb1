// What the host and the card share. layout.go has the same structures, field for field.
#pragma once

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

constexpr u32 warpLanes = 32, everyLane = ~0u;
constexpr u32 warpsInBlock = 4;
// A list has at most mostColumns, and its endings take at most so many others.
constexpr u32 mostColumns = 16, mostTailRows = 8, mostRowSets = mostTailRows * (mostTailRows - 1) / 2;
// Lists start on a cache line, which holds so many nodes.
constexpr u32 lineNodes = 16;

// A node has a bit for each diagonal that is taken: the rising ones in x, and the falling ones in y.
typedef uint2 Node;

struct alignas(8) Span { u32 start, length; };

// Row has the diagonals of its first cell. Each further cell lies on the next ones, modulo 32.
struct alignas(4) Row { u8 rising, falling; u16 closed; };

// Job puts a queen in one more row, for every list of one group.
struct alignas(16) Job {
  u32 from;             // the group's spans
  u32 part, partBits;   // it takes this part of each list, of 2^partBits
  Row row;
  u32 eldest, siblings; // the jobs that read the same nodes
  u32 out;              // the spans that it writes or, at a leaf, its entries of the table
  u32 tail;
  u32 next, kept;       // its first unused node, and how many it has made
  u32 unused[6];        // keeps the counters of two jobs apart
};

// Tail is the row sets that a leaf completes, each by two of a few rows.
struct Tail {
  u32 rowCount, rowSetCount;
  u32 perRow, perRowSet; // multiplying by one of these, and dropping 20 bits, divides a small number by that count
  Row rows[mostTailRows];
  u8 rowSets[mostRowSets][2];
};

// Ending is two columns that complete a list's set. Each is given by its place among those of the list's Lack.
// The high four bits of lower are the distance between the two.
struct alignas(4) Ending { u8 lower, higher; u16 goal; };

// Lack is the columns that a leaf's list may still take, and its endings.
struct alignas(8) Lack { u32 firstEnding; u16 endings, columnCount; u8 columns[mostColumns]; };

// Source is some nodes, and the diagonals of the cell that they are to take.
struct alignas(16) Source { u32 start; int length; u32 rising, falling; };

// Bench is a warp's shared memory in finish, apart from its slices.
constexpr u32 waitingRoom = 160;
struct Bench {
  Node waiting[waitingRoom];
  Row rows[mostTailRows];
  u32 rowSets[mostRowSets];
};

// Step is the argument of extend and of finish.
struct Step {
  Node *arena;
  Job *jobs;
  const u32 *sets;   // the columns of each list to make
  const u16 *places; // by set: its place among those of its size
  u32 lists;
  // The rest is only for finish.
  u32 sliceRoom;
  const Lack *lacks; // by list
  const Ending *endings;
  const Tail *tails;
  u32 *table;
  u64 *added;
};

// Entries says where a row set's counts lie. A table goes by tail, then by goal, and then by the tail's row sets.
struct alignas(8) Entries { u32 rowSetsBefore; u16 place, stride; };

// Meeting is a row set of each colour, or a goal of each, whose counts are multiplied.
struct Meeting { u32 of[2], weight; };

// Product is the argument of multiply. Its sum has three limbs, each 32 bits above the last.
struct Product {
  const u32 *tables[2];
  const Entries *entries[2];
  const Meeting *rows, *columns;
  u64 *limbs;
  u32 goals[2], rowCount, columnCount;
};

// Tally is the argument of tally. A table is cleared to the end of its last cache line.
struct Tally {
  const uint4 *table;
  u64 *sum;
  u32 quads, unused;
};

// The sums of what finish adds are spread over so many cache lines.
constexpr u32 addedLines = 16;
