//go:build unix

package clustertest

import (
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func (c *cluster) awaitWorkers(text string) {
	c.t.Helper()
	testserver.Eventually(c.t, "workers says "+text, func() bool { return strings.Contains(c.nqueens("workers"), text) })
}

func TestRecountsDoNotWaitForAWorkerOnTheWrongRedis(t *testing.T) {
	long(t)
	t.Parallel()
	c := newCluster(t)
	c.scheduler()
	c.worker("astray", "--redis", c.otherRedisDatabase())
	r := c.submit("12", "--tasks", "10", "--redundancy", "1")
	r.awaitStalled("the one on astray is not connected to the scheduler's Redis")
	c.worker("steady")
	r.finish()
	if workers := c.nqueens("workers"); strings.Count(workers, "faulty") != 1 || !strings.Contains(workers, "on astray is not connected") {
		t.Errorf("the workers are\n%s", workers)
	}
}

func TestTheTasksOfAHungSolverGoElsewhere(t *testing.T) {
	long(t)
	t.Parallel()
	c := newCluster(t)
	c.scheduler()
	_, err := c.hungWorker("hung")
	must(t, err)
	r := c.submit("12", "--tasks", "30", "--redundancy", "1")
	testserver.Eventually(t, "it has tasks", func() bool { return r.status().TasksRunning == 2 })
	c.worker("steady")
	r.finish()
	c.awaitWorkers("on hung has kept a task far too long")
}
