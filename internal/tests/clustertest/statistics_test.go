//go:build unix

package clustertest

import (
	"testing"

	"github.com/nqueens/nqueens/internal/tests/testserver"
)

// Postgres takes a run that its statistics have not seen for an empty one, and
// so thinks it cheap to read whole. The rate would then fall as the run grows.
func TestNewRunInAnOldDatabaseIsNotReadOverAndOver(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	scheduler := c.scheduler()
	c.worker("only", "--threads", "1")
	c.submit("10", "--method", "prefix", "--tasks", "200").finish()
	c.exec("ALTER TABLE answers SET (autovacuum_enabled = false); ANALYZE")
	r := c.submit("12", "--method", "prefix", "--tasks", "4000")
	r.watch(r.Tasks(), func() { r.status() })
	if total := r.awaitEnd().Total; total.String() != r.published() {
		t.Errorf("counted %v, want %s", total, r.published())
	}

	// A connection reports its reads as it closes.
	scheduler.terminate()
	must(t, c.store.Close())
	const tableStatistics = " FROM pg_stat_user_tables WHERE relname = 'answers'"
	testserver.Eventually(t, "the statistics are in", func() bool { return column[int64](c, "SELECT n_tup_ins"+tableStatistics)[0] > r.Tasks() })
	if reads := column[int64](c, "SELECT seq_tup_read + idx_tup_fetch"+tableStatistics)[0]; reads > 5*r.Tasks() {
		t.Errorf("%d subtotals were read to store %d", reads, r.Tasks())
	}
}
