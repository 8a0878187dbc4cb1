package cudatest

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheKernelsSourcePassesTheCardsShortTests(t *testing.T) {
	tests := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-count=1", "-tags", "cuda", "-short", "-v", "-run", "^TestCard",
		"../../../search", "../../../search/internal/parity/gpu", "../../../search/internal/rolled")
	tests.Env = append(os.Environ(), Build(t).Environment(Machine{Cards: 1})...)
	said, err := tests.CombinedOutput()
	if text := string(said); err != nil || strings.Contains(text, "no GPU") || !strings.Contains(text, "--- PASS: TestCard") {
		t.Errorf("%v\n%s", err, said)
	}
}
