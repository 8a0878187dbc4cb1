//go:build !amd64 || purego

package simd

const noAVX2 = "simd: this build has no AVX2 steps"

func tabulateClashes(_, _ *byte, _ *uint64) { panic(noAVX2) }
func countClashes(*byte, []uint64) int      { panic(noAVX2) }
func sortByBit([]uint64, *uint64, int) int  { panic(noAVX2) }
