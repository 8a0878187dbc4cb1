package search

import "testing"

func TestAPlanSaysWhatMemoryItNeeds(t *testing.T) {
	for _, c := range []struct {
		spec   Spec
		kernel Kernel
		want   Memory
	}{
		{Spec{Problem: Problem{N: 14}}, AVX2, Memory{16, 240}},
		{Spec{Problem: Problem{N: 28}}, AVX2, Memory{200, 240}},
		{Spec{Problem: Problem{N: 28}}, Go, Memory{50, 50}},
		{Spec{Problem: Problem{N: 28}}, CUDA, Memory{16, 240}},
		{Spec{Problem: Problem{N: 28}, Method: Prefix}, AVX2, Memory{8, 240}},
		{Spec{Problem: Problem{N: 31, Kind: Distinct}}, NEON, Memory{300, 440}},
		{Spec{Problem: Problem{N: 40, Kind: HalfTurn}}, AVX512, Memory{700, 1240}},
		{Spec{Problem: Problem{N: 48, Kind: HalfTurn}}, AVX512, Memory{1100, 2040}},
		{Spec{Problem: Problem{N: 41, Kind: HalfTurn}}, AVX512, Memory{200, 240}},
	} {
		c.spec.Version = 2
		if got := newPlan(t, c.spec).Memory(c.kernel); got != c.want {
			t.Errorf("%s on %s: %+v, want %+v", c.spec, c.kernel, got, c.want)
		}
	}
	folded := newPlan(t, Spec{Problem: Problem{N: 40, Kind: HalfTurn}})
	if got, want := folded.Memory(CUDA), folded.Memory(Auto); got != want {
		t.Errorf("tasks that stay on the processor need %+v beside a card, and %+v without", got, want)
	}
}

func TestUsualMemoryCoversEveryDefaultPlan(t *testing.T) {
	for n := 1; n <= MaxN; n++ {
		plan := newPlan(t, Spec{Problem: Problem{N: n, Kind: Distinct}})
		for _, kernel := range []Kernel{AVX2, Go} {
			if needs, usual := plan.Memory(kernel), kernel.UsualMemory(); needs.Resident > usual.Resident || needs.Space > usual.Space {
				t.Errorf("n=%d on %s needs %+v, but a worker allows %+v", n, kernel, needs, usual)
			}
		}
	}
}
