//go:build unix

package clustertest

import (
	"math"
	"strings"
	"testing"

	"github.com/hibiken/asynq"

	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

const (
	urgentLane    = "nqueens-v1-urgent"
	urgentPending = "asynq:{" + urgentLane + "}:pending"
)

func (c *cluster) awaitUrgentTaken() {
	testserver.Eventually(c.t, "the messages were delivered", func() bool {
		left, err := c.keys.LLen(c.t.Context(), urgentPending).Result()
		must(c.t, err)
		return left == 0
	})
}

func TestTaskDeliveredTwice(t *testing.T) {
	takeTurn(t)
	c, r, _, first := startWithFullQueue(t)
	// Among them are tasks that are stored, in hand, waiting, and not yet sent.
	for task := range r.Tasks() {
		must(t, c.queue.Send(t.Context(), r.message(task)))
	}
	c.worker("second", "--heartbeat", longHeartbeat)
	first.thaw()
	c.awaitUrgentTaken()
	r.finish()
	if answers := len(r.stored()); int64(answers) != r.Tasks() {
		t.Errorf("%d tasks were counted %d times", r.Tasks(), answers)
	}
}

// A worker repeats a commit whose reply it did not get.
func TestSubtotalDeliveredTwice(t *testing.T) {
	takeTurn(t)
	c, r, _, worker := startWithFullQueue(t)
	testserver.Eventually(t, "a subtotal is accepted", func() bool { return r.status().TasksDone > 0 })
	answers, err := c.store.Answers(t.Context(), r.ID, r.storedTasks()...)
	must(t, err)
	must(t, c.store.Record(t.Context(), r.Run, append(answers, answers...)...))
	worker.thaw()
	r.finish()
	if rows := column[int64](c, "SELECT count(*) FROM answers")[0]; rows != r.Tasks() {
		t.Errorf("%d tasks have %d answers", r.Tasks(), rows)
	}
}

func TestLateResultForADeletedRun(t *testing.T) {
	takeTurn(t)
	c, deleted, _, worker := startWithFullQueue(t)
	c.nqueens("delete", deleted.arg)
	// As after a restore, the next run gets the same short ID.
	c.exec("ALTER TABLE runs ALTER id RESTART")
	r := c.submit("13", "--method", "prefix", "--tasks", "60")
	if r.ID != deleted.ID {
		t.Fatalf("the new run is %d, not %d", r.ID, deleted.ID)
	}
	worker.thaw()
	worker.awaitLog("dropped subtotals of a run that was deleted")
	r.finish()
}

func TestBadMessagesAreRejected(t *testing.T) {
	takeTurn(t)
	c, r, scheduler, worker := startWithFullQueue(t)
	for i, spoil := range []func(*queue.Message){
		func(m *queue.Message) { m.Task = r.Tasks() },
		func(m *queue.Message) { m.Task = -1 },
		func(m *queue.Message) { m.Task = math.MaxInt64 },
		func(m *queue.Message) { m.Round = math.MinInt64 },
		func(m *queue.Message) { m.Fingerprint = "another plan" },
		func(m *queue.Message) { m.Run = "ANOTHERDATABASE" },
		func(m *queue.Message) { m.Run = "nul\x00" },
		func(m *queue.Message) { m.Run = strings.Repeat("X", 1<<16) },
	} {
		message := r.message(int64(i))
		spoil(&message)
		must(t, c.queue.Send(t.Context(), message))
	}
	client := asynq.NewClientFromRedisClient(c.keys)
	for _, task := range []*asynq.Task{
		asynq.NewTask("email:send", []byte("{}")),
		asynq.NewTask("nqueens:count", nil),
		asynq.NewTask("nqueens:count", []byte("null")),
		asynq.NewTask("nqueens:count", []byte("\xff\xfe{")),
		asynq.NewTask("nqueens:count", []byte(`{"run": "A", "fingerprint": "b", "task": 1e99}`)),
	} {
		_, err := client.Enqueue(task, asynq.Queue(urgentLane))
		must(t, err)
	}
	// These two are not even asynq's.
	must(t, c.keys.HSet(t.Context(), "asynq:{"+urgentLane+"}:t:garbled", "msg", "\xff\xff\xff").Err())
	must(t, c.keys.LPush(t.Context(), urgentPending, "garbled", "missing").Err())
	if len(c.pending()) == 0 {
		t.Error("they hide the good messages from the scheduler")
	}

	worker.thaw()
	c.awaitUrgentTaken()
	r.finish()
	worker.awaitLog("rejected a malformed message")
	worker.awaitLog("rejected a message that does not fit its run")
	worker.awaitLog("in another database")
	worker.checkQuiet()
	scheduler.checkQuiet()
	checkLeaves(t, worker)
}
