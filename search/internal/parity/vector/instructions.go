package vector

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// Instructions is a processor's vector instructions, and the engines that use them.
type Instructions struct {
	name, arch string
	needs      []extension
	// wholeEngines are for whole boards, best first. There are none if the build lacks the assembly.
	wholeEngines func() []entry
	unitSweep    func() unitSweep
}

// An extension counts as present only if the operating system supports its registers too.
type extension struct {
	name    string
	present bool
}

var avx2Needs = []extension{
	{"AVX2", cpu.X86.HasAVX2}, {"BMI1", cpu.X86.HasBMI1}, {"BMI2", cpu.X86.HasBMI2}, {"POPCNT", cpu.X86.HasPOPCNT},
}

// The instructions that have engines.
var (
	AVX512 = &Instructions{name: "avx512", arch: "amd64", wholeEngines: avx512Engines, unitSweep: func() unitSweep { return new(blockSweep) }, needs: slices.Concat(avx2Needs, []extension{
		{"AVX512F", cpu.X86.HasAVX512F}, {"AVX512VL", cpu.X86.HasAVX512VL}, {"AVX512BW", cpu.X86.HasAVX512BW},
		{"AVX512DQ", cpu.X86.HasAVX512DQ}, {"AVX512VBMI", cpu.X86.HasAVX512VBMI}, {"AVX512VBMI2", cpu.X86.HasAVX512VBMI2},
		{"AVX512BITALG", cpu.X86.HasAVX512BITALG}, {"AVX512VPOPCNTDQ", cpu.X86.HasAVX512VPOPCNTDQ}, {"GFNI", cpu.X86.HasAVX512GFNI},
	})}
	AVX2 = &Instructions{name: "avx2", arch: "amd64", needs: avx2Needs, wholeEngines: func() []entry { return laneEngines(simd.AVX2) }, unitSweep: func() unitSweep { return newProductSweep(simd.AVX2) }}
	NEON = &Instructions{name: "neon", arch: "arm64", wholeEngines: func() []entry { return laneEngines(simd.NEON) }, unitSweep: func() unitSweep { return newProductSweep(simd.NEON) }}
)

// All lists them, fastest first.
var All = []*Instructions{AVX512, AVX2, NEON}

func (i *Instructions) String() string { return i.name }

// NewKernel needs instructions that are available.
func (i *Instructions) NewKernel() *Kernel {
	k := newKernel(i.engines(), usualBudget)
	k.Instructions, k.roller = i, &Roller{w: k.workspace, sweep: i.unitSweep()}
	return k
}

func (i *Instructions) engines() []entry {
	return append(i.wholeEngines(), entry{&foldedEngine{sweep: i.unitSweep()}, nil})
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

// Unavailable says why they cannot run here, and is nil if they can.
func (i *Instructions) Unavailable() error {
	if i.arch != runtime.GOARCH {
		return fmt.Errorf("it is for %s processors, and this build is for %s", i.arch, runtime.GOARCH)
	}
	var missing []string
	for _, need := range i.needs {
		if !need.present {
			missing = append(missing, need.name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the processor or its operating system lacks %s", strings.Join(missing, ", "))
	}
	if len(i.wholeEngines()) == 0 {
		return errors.New("this build has no assembly")
	}
	return nil
}
