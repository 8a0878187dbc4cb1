//go:build !race

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/must"
)

func TestThreadsFitTheMemoryLimit(t *testing.T) {
	t.Parallel()
	limited := func(line string) (string, error) {
		cmd := exec.Command("sh", append([]string{"-c", `ulimit -v 2400000 && exec "$0" "$@"`, must.Get(os.Executable())}, newLaptop(t).args(line)...)...)
		cmd.Env = []string{actAsMain + "=1", "GOMAXPROCS=16"}
		said, err := cmd.CombinedOutput()
		return string(said), err
	}
	if said, err := limited("count 28 --threads 8"); fmt.Sprint(err) != "exit status 2" || !strings.Contains(said, "--threads 8 is too many") {
		t.Errorf("%v: %s", err, said)
	}
	if said, err := limited("count 16"); err != nil || !strings.Contains(said, "ulimit -v") || !strings.Contains(said, "14772512") {
		t.Errorf("%v: %s", err, said)
	}
}
