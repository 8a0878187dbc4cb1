package store

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestSQLiteFindsDisputesWithoutReadingEveryAnswer(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "plan.db"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	detail := func(text *string) []any { return []any{new(int64), new(int64), new(int64), text} }
	steps, err := collect(t.Context(), s.session, detail, "EXPLAIN QUERY PLAN "+contestedTasks, 1, 100)
	if err != nil || !strings.Contains(steps[0], "answers_contested") {
		t.Errorf("the query plan is %q (%v)", steps, err)
	}
}
