package model

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/search"
)

func TestASubtotalAboveNFactorialIsImpossible(t *testing.T) {
	for n := 1; n <= 70; n++ {
		most := new(big.Int).MulRange(1, int64(n))
		if err := CheckSubtotal(n, 0, most); err != nil {
			t.Error(err)
		}
		if CheckSubtotal(n, 0, most.Add(most, big.NewInt(1))) == nil {
			t.Errorf("n=%d: %s passes", n, most)
		}
	}
}

func TestNoLabelLetsAMachinesNameIntoThePublicBuild(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(3, 4)), []string{" (", ")", " on ", "v1", "cuda", " "}
	noise := func() (text string) {
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 5000 {
		labels := Labels{Build: noise(), Kernel: search.Kernel(noise()), Machine: noise() + "secret" + noise()}
		if public := (Answer{Kernel: GatewayKernel, Build: labels.String()}).PublicBuild(); strings.Contains(public, "secret") {
			t.Fatalf("%+v gives %q", labels, public)
		}
	}
	if got := (Answer{Kernel: GatewayKernel, Build: "v1.2.0 (cuda on ada-laptop)"}).PublicBuild(); got != "v1.2.0 (cuda)" {
		t.Errorf("got %q", got)
	}
}
