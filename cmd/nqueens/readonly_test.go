//go:build unix

package main

import (
	"database/sql"
	"maps"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
)

func contentsOf(dir string) map[string]string {
	contents := map[string]string{}
	for _, entry := range must.Get(os.ReadDir(dir)) {
		contents[entry.Name()] = string(must.Get(os.ReadFile(filepath.Join(dir, entry.Name()))))
	}
	return contents
}

// asReferee runs a command as a user whom permissions bind.
func (c cli) asReferee(program, line string) (string, error) {
	const nobody = 65534
	cmd := exec.Command(program, c.args(line)...)
	cmd.Env = []string{actAsMain + "=1"}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	said, err := cmd.CombinedOutput()
	return string(said), err
}

func TestReadingCommandsNeverWrite(t *testing.T) {
	t.Parallel()
	program := filepath.Join(testserver.ClusterDir(t), "nqueens")
	must.Do(os.WriteFile(program, must.Get(os.ReadFile(must.Get(os.Executable()))), 0o755))
	for name, change := range map[string]string{
		"current": "SELECT 1",
		"older, with a write-ahead log": `DELETE FROM goose_db_version WHERE version_id = 5; DROP TABLE lapses; DROP TABLE boots;
			DROP TABLE certificates; ALTER TABLE tokens DROP expires_at;
			ALTER TABLE tokens DROP own; ALTER TABLE inbox DROP card; ALTER TABLE answers DROP card; ALTER TABLE runs DROP passes;
			ALTER TABLE runs DROP caveats; ALTER TABLE shares DROP lone_first; ALTER TABLE shares DROP lone_second; PRAGMA journal_mode = WAL`,
	} {
		dir := testserver.ClusterDir(t)
		c := cli{T: t, db: filepath.Join(dir, "q.db")}
		c.prints("count 9", "352")
		raw := must.Get(sql.Open("sqlite", c.db))
		must.Get(raw.Exec(change))
		must.Do(raw.Close())
		before := contentsOf(dir)
		for _, line := range []string{"runs", "status 1", "wait 1", "export 1", "workers"} {
			stdout, stderr, code := c.run(line)
			if code != 0 || !maps.Equal(before, contentsOf(dir)) {
				t.Errorf("%s: %s exited with %d, or wrote: %s", name, line, code, stderr)
			}
			must.Do(os.Chmod(c.db, 0o444))
			must.Do(os.Chmod(dir, 0o555))
			if said, err := c.asReferee(program, line); err != nil || !strings.Contains(said, stdout) {
				t.Errorf("%s: %s, without the right to write: %v: %s", name, line, err, said)
			}
			must.Do(os.Chmod(dir, 0o755))
			must.Do(os.Chmod(c.db, 0o644))
		}
		// The first command that writes takes the file out of WAL mode.
		if c.prints("count 8", "92"); contentsOf(dir)["q.db"][18] != 1 || len(contentsOf(dir)) != 1 {
			t.Errorf("%s: the file has a write-ahead log, or there are others beside it", name)
		}
	}
}

func TestAnEmptyPostgresStaysEmpty(t *testing.T) {
	t.Parallel()
	c := cli{T: t, db: testserver.Database(t)}
	for _, line := range []string{"runs", "workers", "tokens list"} {
		c.prints(line+" --json", "[]")
	}
	for _, line := range []string{"status 1", "export 1", "wait 1", "pause 1", "set 1 --priority 1", "workers drain x"} {
		c.fails(line, exitFailure, "has no tables")
	}
	raw := must.Get(sql.Open("pgx", c.db))
	defer raw.Close()
	var tables int
	if must.Do(raw.QueryRow("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'").Scan(&tables)); tables != 0 {
		t.Errorf("it has %d tables", tables)
	}
}

func TestExportTakesInWhatAKilledCountLeftUnjudged(t *testing.T) {
	t.Parallel()
	c := newLaptop(t)
	db := teststore.Open(t, c.db)
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 9}, Method: search.Prefix, TasksWanted: 5}))
	run, solver := must.Get(db.CreateRun(t.Context(), plan, model.Settings{Mode: model.Local})), must.Get(search.NewSolver(search.Go))
	for task := range plan.Tasks() {
		must.Do(db.Record(t.Context(), run, model.Answer{Task: task, Origin: model.FromJob, Subtotal: must.Get(solver.Solve(t.Context(), plan, task))}))
	}
	file := filepath.Join(t.TempDir(), "q9.jsonl")
	must.Do(os.WriteFile(file, []byte(c.ok("export 1")), 0o600))
	if said := c.ok("audit " + file); !strings.Contains(said, "352") {
		t.Errorf("the audit says %s", said)
	}
	must.Do(db.Record(t.Context(), run, model.Answer{Task: 1, Origin: model.FromJob, Subtotal: big.NewInt(1000), Host: "other"}))
	if lines := int64(strings.Count(c.ok("export 1"), "\n")); lines != plan.Tasks() {
		t.Errorf("with a contradiction, the export of %d tasks has %d lines", plan.Tasks(), lines)
	}
}
