//go:build !(amd64 || arm64) || purego

package simd

// Name is the kernel that this processor runs, or empty if it has none.
func Name() string { return "" }

const noKernel = "simd: this build has no vector kernel"

func narrowSlot(int) int                                       { panic(noKernel) }
func gather(_, _ *uint64, _ []Source) int                      { panic(noKernel) }
func dealNarrow(*uint64, []uint64) int                         { panic(noKernel) }
func dealWide(*uint64, []uint64) int                           { panic(noKernel) }
func turn(*byte, *uint64, int)                                 { panic(noKernel) }
func freeCells(_, _ *byte, _ []Row, _ uint64)                  { panic(noKernel) }
func countNarrow(*uint16, *byte, int, []RowPair, []ColumnPair) { panic(noKernel) }
func countWide(*uint64, *byte, int, []RowPair, []ColumnPair)   { panic(noKernel) }
