// What the host and the card share. layout.go has the same structures, field for field.
#pragma once

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

constexpr u32 warpLanes = 32, everyLane = ~0u;
constexpr u32 warpsInBlock = 4;
constexpr u32 mostColumns = 16, mostTailRows = 8, mostRowSets = mostTailRows * (mostTailRows - 1) / 2;
// Lists start on a cache line, which holds so many nodes.
constexpr u32 lineNodes = 16;

// A node has a bit for each diagonal that is taken: the rising ones in x, and the falling ones in y.
typedef uint2 Node;

struct alignas(8) Span { u32 start, length; };

// Row has the diagonals of its first cell. Each further cell lies on the next ones.
struct alignas(4) Row { u8 rising, falling; u16 open; };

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
  u32 perRow, perRowSet; // multiplying by one of these, and dropping 16 bits, divides a small number by that count
  Row rows[mostTailRows];
  u8 rowSets[mostRowSets][2];
};

// Ending is two columns that complete a list's set. Each is given by its place among those that the set lacks.
struct alignas(8) Ending { u8 lower, higher, gap, unused; u32 goal; };

// Lack is the columns that a leaf's list lacks, four bits to each, and its endings.
struct alignas(16) Lack { u64 columns; u32 firstEnding, endings; };

// Step is the argument of extend and of finish.
struct Step {
  Node *arena;
  Job *jobs;
  const u16 *sets;   // the columns of each list to make
  const u16 *places; // by set: its place among those of its size
  u32 lists;
  // The rest is only for finish.
  u32 lacking;       // how many columns each list lacks
  const Lack *lacks; // by list
  const Ending *endings;
  const Tail *tails;
  u32 *table;
  u64 *added;
};

// Entries says where a row set's counts lie in a seed row set's part of a table.
struct alignas(8) Entries { u32 first, stride; };

// Sums is the result of multiply. The product is low + 2^32 * high.
struct Sums { u64 low, high, entries[2]; };

// Product is the argument of multiply. Each colour's seed row sets are the other's row sets.
struct Product {
  const u32 *tables[2];
  const Entries *entries[2];
  const u8 *unitWeights, *goalWeights;
  Sums *sums;
  u32 rowSets[2], goals, unused;
};

// The sums of what finish adds are spread over so many cache lines.
constexpr u32 addedLines = 16;
