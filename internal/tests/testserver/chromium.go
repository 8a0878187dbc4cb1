package testserver

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/nqueens/nqueens/internal/localserver"
)

// Chromium returns the path of a browser: NQUEENS_TEST_CHROMIUM, which
// scripts/test sets, or else chromium on PATH.
func Chromium(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("NQUEENS_TEST_CHROMIUM"); path != "" {
		return path
	}
	path, err := exec.LookPath("chromium")
	if err != nil {
		check(t, fmt.Errorf("chromium is %w", localserver.ErrNotInstalled))
	}
	return path
}
