//go:build !amd64 || purego

package blocks

// No kernel that uses these is available in this build.

const absent = "blocks: this build has no AVX-512 steps"

func plan(*uint64, *uint32, *list, []Source, int, int, int) int      { panic(absent) }
func sieve(*byte, *uint64, *uint64, *Row, []uint64)                  { panic(absent) }
func tally(*uint32, *byte, *Bundle, *uint64, []list, *finish, *pair) { panic(absent) }
func drain(_, _ *uint32, _ int)                                      { panic(absent) }
func dot(_, _ *[8]uint64, _, _ *uint32, _ []uint32)                  { panic(absent) }

var tallyAny = tally

var packers [9]struct{ blocks, slices packer }
