package parity

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/nqueens/nqueens/search/internal/gpu"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// Kernel is a row of the table of kernels.
type Kernel struct {
	Name  string
	arch  string // empty for any
	needs []extension
	// onCards means that it runs on a GPU, and has no entry points here; see Solver.UseCards.
	onCards bool
	// engines gives its entry points, best first; none if the build lacks them.
	engines func() []entry
	// foldedSweep is its entry point for half-turn solutions.
	foldedSweep func() unitSweep
}

// An extension counts as present only if the operating system supports its registers too.
type extension struct {
	name    string
	present bool
}

var avx2Needs = []extension{
	{"AVX2", cpu.X86.HasAVX2}, {"BMI1", cpu.X86.HasBMI1}, {"BMI2", cpu.X86.HasBMI2}, {"POPCNT", cpu.X86.HasPOPCNT},
}

// Kernels lists every kernel, whether or not it can run here, fastest first. The last runs anywhere.
var Kernels = []Kernel{
	{Name: "cuda", onCards: true},
	{Name: "avx512", arch: "amd64", engines: avx512Engines, foldedSweep: func() unitSweep { return new(blockSweep) }, needs: slices.Concat(avx2Needs, []extension{
		{"AVX512F", cpu.X86.HasAVX512F}, {"AVX512VL", cpu.X86.HasAVX512VL}, {"AVX512BW", cpu.X86.HasAVX512BW},
		{"AVX512DQ", cpu.X86.HasAVX512DQ}, {"AVX512VBMI", cpu.X86.HasAVX512VBMI}, {"AVX512VBMI2", cpu.X86.HasAVX512VBMI2},
		{"AVX512BITALG", cpu.X86.HasAVX512BITALG}, {"AVX512VPOPCNTDQ", cpu.X86.HasAVX512VPOPCNTDQ}, {"GFNI", cpu.X86.HasAVX512GFNI},
	})},
	{Name: "avx2", arch: "amd64", needs: avx2Needs, engines: func() []entry { return laneEngines(simd.AVX2) }, foldedSweep: func() unitSweep { return newProductSweep(simd.AVX2) }},
	{Name: "neon", arch: "arm64", engines: func() []entry { return laneEngines(simd.NEON) }, foldedSweep: func() unitSweep { return newProductSweep(simd.NEON) }},
	{Name: "go"},
}

func avx512Engines() []entry {
	if simd.AVX512 == nil {
		return nil
	}
	return []entry{
		{&laneEngine{steps: simd.AVX512[0]}, suitsAVX512In8Bits},
		{&laneEngine{steps: simd.AVX512[1]}, suitsAVX512In16Bits},
		{new(blockEngine), nil},
		{&laneEngine{steps: simd.AVX2[2]}, nil}, // 64-bit counts, should all the others overflow
	}
}

// laneEngines takes the steps for 16, 32 and 64-bit counts.
func laneEngines(steps []*simd.Steps) []entry {
	if steps == nil {
		return nil
	}
	return []entry{{&laneEngine{steps: steps[0]}, suits32Lanes}, {&laneEngine{steps: steps[1]}, nil}, {&laneEngine{steps: steps[2]}, nil}}
}

// OnProcessor reports whether this machine's processor runs the kernel. It does not look for cards.
func (k Kernel) OnProcessor() bool { return !k.onCards && k.Unavailable() == nil }

// Unavailable says why the kernel cannot run here, and is nil if it can.
func (k Kernel) Unavailable() error {
	if k.onCards {
		_, err := gpu.Devices()
		return err
	}
	if k.engines == nil {
		return nil
	}
	if k.arch != runtime.GOARCH {
		return fmt.Errorf("it is for %s processors, and this build is for %s", k.arch, runtime.GOARCH)
	}
	var missing []string
	for _, need := range k.needs {
		if !need.present {
			missing = append(missing, need.name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the processor or its operating system lacks %s", strings.Join(missing, ", "))
	}
	if len(k.engines()) == 0 {
		return errors.New("this build has no assembly")
	}
	return nil
}
