//go:build !amd64 || purego

package simd

const noMatcher = "simd: this build has no matcher's steps"

func keepWords(*uint64, []uint64, uint64, uint64) int     { panic(noMatcher) }
func keepWordsWide(*uint64, []uint64, uint64, uint64) int { panic(noMatcher) }
func splitWords(*uint64, []uint64, uint64) int            { panic(noMatcher) }
func splitWordsWide(*uint64, []uint64, uint64) int        { panic(noMatcher) }
func tabulateClashes(_, _ *byte, _ *uint64)               { panic(noMatcher) }
func countClashes(*byte, []uint64) int                    { panic(noMatcher) }
func unionWide([]uint64) uint64                           { panic(noMatcher) }
func transposeBlockWide(*byte, *uint64)                   { panic(noMatcher) }
func tabulateGroupsWide(_, _ *byte, _ []uint64)           { panic(noMatcher) }
func countClashesWide(_ *byte, _, _ []uint64) int         { panic(noMatcher) }
