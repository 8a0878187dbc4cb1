package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// untouched fills memory that a step must neither change nor rely on.
const untouched = 0xA5A5_A5A5_A5A5_A5A5

// forEachSteps runs a test on the steps of every instruction set whose counts are of type C.
func forEachSteps[C Counter](t *testing.T, test func(*testing.T, *Steps)) {
	found := false
	for _, set := range []struct {
		kernel string
		steps  []*Steps
	}{{"avx512", AVX512}, {"avx2", AVX2}, {"neon", NEON}} {
		for _, s := range set.steps {
			if s.Lanes != Lanes[C]() {
				continue
			}
			found = true
			t.Run(set.kernel, func(t *testing.T) {
				if err := Unavailable(set.kernel); err != nil {
					t.Skip(err)
				}
				test(t, s)
			})
		}
	}
	if !found {
		t.Skip("this build has no such steps")
	}
}

// Unavailable asks the table of kernels, which only the outer tests can import.
var Unavailable func(kernel string) error

func seeded() *rand.Rand { return rand.New(rand.NewPCG(8, 92)) }

// A density draws a word with a bit set for each free diagonal.
type density func(*rand.Rand) uint64

func allFree(*rand.Rand) uint64      { return ^uint64(0) }
func mostlyFree(r *rand.Rand) uint64 { return r.Uint64() | r.Uint64() }
func halfFree(r *rand.Rand) uint64   { return r.Uint64() }
func noneFree(*rand.Rand) uint64     { return 0 }

func TestGatherOfEveryShortLength(t *testing.T) { forEachSteps[uint16](t, testShortLists) }
func TestGatherOfManyLists(t *testing.T)        { forEachSteps[uint16](t, testManyLists) }

func testShortLists(t *testing.T, s *Steps) {
	r := seeded()
	for length := 1; length <= 8*Block+1; length++ {
		for _, free := range []density{allFree, mostlyFree, halfFree, noneFree} {
			checkGather(t, s, r, free, length)
			checkGather(t, s, r, free, length, 1+r.IntN(3*Block), length)
		}
	}
}

func testManyLists(t *testing.T, s *Steps) {
	r := seeded()
	for range 100 {
		lengths := make([]int, 1+r.IntN(maxLines))
		for i := range lengths {
			lengths[i] = 1 + r.IntN(1<<r.IntN(11))
		}
		checkGather(t, s, r, mostlyFree, lengths...)
	}
	checkGather(t, s, r, allFree, 1<<16+1, 3)
}

func checkGather(t *testing.T, s *Steps, r *rand.Rand, free density, lengths ...int) {
	t.Helper()
	var nodes []uint64
	var sources []Source
	room := Block
	for _, length := range lengths {
		cell := uint64(1)<<r.IntN(31) | 1<<(31+r.IntN(31))
		sources = append(sources, Source{int32(len(nodes)), int32(len(nodes) + length), cell})
		for range length {
			nodes = append(nodes, free(r))
		}
		nodes = append(nodes, make([]uint64, -length&(Block-1))...)
		// Reading too far would keep these.
		nodes = append(nodes, slices.Repeat([]uint64{allFree(r)}, Block)...)
		room += length
	}
	r.Shuffle(len(sources), func(i, j int) { sources[i], sources[j] = sources[j], sources[i] })

	var want []uint64
	for _, source := range sources {
		for _, node := range nodes[source.Start:source.End] {
			if node&source.Cell == source.Cell {
				want = append(want, node&^source.Cell)
			}
		}
	}

	margin := slices.Repeat([]uint64{untouched}, 2*Block+r.IntN(Block))
	memory := slices.Repeat([]uint64{untouched}, room+2*len(margin))
	out, before := memory[len(margin):][:room], slices.Clone(nodes)
	kept := s.Gather(out, nodes, sources)
	switch {
	case kept != len(want):
		t.Fatalf("lists of %v: kept %d nodes, want %d", lengths, kept, len(want))
	case !slices.Equal(out[:kept+Block], append(want, make([]uint64, Block)...)):
		t.Fatalf("lists of %v: got %x, want %x and a block of zeros", lengths, out[:kept+Block], want)
	case !slices.Equal(memory[:len(margin)], margin) || !slices.Equal(memory[len(margin)+room:], margin):
		t.Fatalf("lists of %v: wrote outside the room", lengths)
	case !slices.Equal(nodes, before):
		t.Fatalf("lists of %v: changed the nodes", lengths)
	}
}
