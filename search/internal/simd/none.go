//go:build !(amd64 || arm64) || purego

package simd

// Name is the kernel that this processor runs, or empty if it has none.
func Name() string { return "" }

const (
	noKernel   = "simd: this build has no vector kernel"
	chunkSlots = 256
	slotBits   = 0
)

func firstSlot(_, _ int) int                                    { panic(noKernel) }
func gather(_, _ *uint64, _ []Source) int                       { panic(noKernel) }
func dealMany(*uint64, []uint64) int                            { panic(noKernel) }
func dealFew(*uint64, []uint64, int) (_, _ int)                 { panic(noKernel) }
func turn(*byte, *uint64, int)                                  { panic(noKernel) }
func freeCells(_, _ *byte, _ []Row, _ uint64)                   { panic(noKernel) }
func count16(*uint16, int, *byte, int, []RowPair, []ColumnPair) { panic(noKernel) }
func count32(*uint32, int, *byte, int, []RowPair, []ColumnPair) { panic(noKernel) }
func count64(*uint64, int, *byte, int, []RowPair, []ColumnPair) { panic(noKernel) }
func prefetch(*byte, int)                                       { panic(noKernel) }
