//go:build unix

package clustertest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "nqueens-bin-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = build(filepath.Join(dir, "nqueens"))
	// Some tests mostly wait, so the number of cores is the wrong limit; takeTurn sets the real one.
	if err := flag.Set("test.parallel", "64"); err != nil {
		panic(err)
	}
	m.Run()
}

func build(program string, flags ...string) string {
	args := slices.Concat([]string{"build", "-o", program}, flags, []string{"../../../cmd/nqueens"})
	if said, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("go build: %v\n%s", err, said))
	}
	return program
}

// long leaves a test to scripts/test --long. The quick suite keeps one plain case of each kind of fault.
func long(t *testing.T) {
	if t.Helper(); testing.Short() {
		t.Skip("it is slow")
	}
}

var turns = make(chan struct{}, 3)

// takeTurn runs a test beside a few others. One that mostly waits calls t.Parallel instead.
func takeTurn(t *testing.T) {
	t.Parallel()
	turns <- struct{}{}
	t.Cleanup(func() { <-turns })
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
