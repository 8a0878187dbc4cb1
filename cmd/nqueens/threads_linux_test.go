//go:build !race

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

// underLimit runs a command with so many kilobytes of address space.
func underLimit(ctx context.Context, args []string, kilobytes int) (string, error) {
	script := fmt.Sprintf(`ulimit -v %d && exec "$0" "$@"`, kilobytes)
	cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", script, must.Get(os.Executable())}, args...)...)
	// With cgo, each thread would reserve an arena of its own, and how many have started varies.
	cmd.Env = []string{actAsMain + "=1", "GOMAXPROCS=16", "MALLOC_ARENA_MAX=1"}
	said, err := cmd.CombinedOutput()
	return string(said), err
}

func needVectors(t *testing.T) {
	if search.Kernels()[0] == search.Go {
		t.Skip("only vector kernels take so much memory")
	}
}

func TestThreadsFitTheMemoryLimit(t *testing.T) {
	t.Parallel()
	needVectors(t)
	for line, last := range map[string]string{"count 16": "14772512", "sequence all --to 14": "14 365596"} {
		if said, err := underLimit(t.Context(), newLaptop(t).args(line), 2400000); err != nil || !strings.Contains(said, "ulimit -v") || !strings.Contains(said, last) {
			t.Errorf("%s: %v: %s", line, err, said)
		}
	}
}

func TestWorkThatCannotFitIsRefused(t *testing.T) {
	t.Parallel()
	needVectors(t)
	const noRoom = "has room for 0 threads of 1240 MB"
	for _, refusal := range []struct {
		kilobytes int
		args      []string
		cause     string
	}{
		{2400000, newLaptop(t).args("count 28 --threads 8"), "--threads 8 is too many"},
		{2300000, newLaptop(t).args("sequence half-turn --from 40 --to 41"), noRoom},
		{2300000, []string{"estimate", "40", "--kind", "half-turn"}, noRoom},
		{2700000, []string{"audit", "../../results/half-turn-40.jsonl", "--recount", "1"}, noRoom},
	} {
		if said, err := underLimit(t.Context(), refusal.args, refusal.kilobytes); fmt.Sprint(err) != "exit status 2" || !strings.Contains(said, refusal.cause) {
			t.Errorf("%v: %v: %s", refusal.args, err, said)
		}
	}
}
