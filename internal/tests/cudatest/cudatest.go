// Package cudatest builds a stand-in for NVIDIA's driver, which runs the CUDA kernel's source on the
// processor. It is some 10,000 times slower than a card, and says nothing of the PTX or of races between warps.
package cudatest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/must"
)

// Driver is a stand-in, and the folder in which it looks for faults.
type Driver struct{ folder string }

// Build skips the test where there can be no stand-in.
func Build(t testing.TB) Driver {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the CUDA kernel is only for Linux on amd64")
	}
	if _, err := exec.LookPath("c++"); err != nil && os.Getenv("NQUEENS_TEST_NO_SKIP") == "" {
		t.Skip("there is no C++ compiler; scripts/test installs what the tests need")
	}
	_, self, _, _ := runtime.Caller(0)
	d := Driver{t.TempDir()}
	compile := exec.Command("c++", "-std=c++17", "-O2", "-mpopcnt", "-fno-strict-aliasing", "-fcf-protection=none", "-shared", "-fPIC",
		"-I", "../../../search/internal/parity/gpu/_cuda", "-o", filepath.Join(d.folder, "libcuda.so.1"), "_driver/driver.cpp")
	compile.Dir = filepath.Dir(self)
	if said, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("c++: %v\n%s", err, said)
	}
	return d
}

// Machine is the cards that the stand-in shows.
type Machine struct {
	Cards int
	// Megabytes and Major, the compute capability, are the first card's. They suit the kernel if they are 0, as the other cards do.
	Megabytes, Major int
}

// Environment has a program find the stand-in.
func (d Driver) Environment(m Machine) []string {
	return []string{
		"LD_LIBRARY_PATH=" + d.folder, "STAND_IN_FAULTS=" + d.folder,
		fmt.Sprint("STAND_IN_CARDS=", m.Cards), fmt.Sprint("STAND_IN_MB=", m.Megabytes), fmt.Sprint("STAND_IN_MAJOR=", m.Major),
	}
}

// Fault is a way for a card to go wrong.
type Fault string

// The faults.
const (
	DriverError  Fault = "error" // the driver reports that a launch failed
	Hang         Fault = "hang"  // a launch never ends
	DamagedTable Fault = "table" // a bit flips in a table
	WrongCount   Fault = "count" // a tile's count is 8 too high
)

// Break gives a card a fault from now on.
func (d Driver) Break(card int, fault Fault) { d.mark(fmt.Sprintf("%s-%d", fault, card)) }

// BreakOnce has the fault strike at its next chance, and never again.
func (d Driver) BreakOnce(card int, fault Fault) { d.mark(fmt.Sprintf("%s-%d-once", fault, card)) }

// Struck reports whether the fault of BreakOnce has.
func (d Driver) Struck(card int, fault Fault) bool {
	_, err := os.Stat(filepath.Join(d.folder, fmt.Sprintf("%s-%d-once", fault, card)))
	return err != nil
}

func (d Driver) mark(name string) { must.Do(os.WriteFile(filepath.Join(d.folder, name), nil, 0o644)) }
