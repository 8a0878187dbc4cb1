package queue

import (
	"context"
	"errors"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hibiken/asynq"

	"github.com/nqueens/nqueens/internal/localserver"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/search"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url string) *Queue {
	q, err := Open(t.Context(), url)
	check(t, err)
	t.Cleanup(func() { q.Close() })
	return q
}

func message(task int64) Message {
	return Message{Run: "R", Fingerprint: "f", PlanVersion: 1, Task: task, Attempt: 1}
}

func consume(t *testing.T, q *Queue, handle func(context.Context, Message)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var done sync.WaitGroup
	done.Go(func() {
		if err := q.Consume(ctx, 1, nil, handle); err != nil {
			t.Error(err)
		}
	})
	stop = func() {
		cancel()
		done.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func TestUrgentMessagesGoFirstAndUnusableOnesNeverArrive(t *testing.T) {
	q := open(t, testserver.Redis(t).URL)
	for _, task := range []*asynq.Task{
		asynq.NewTask("other", []byte(`{"run":"R","fingerprint":"f"}`)),
		asynq.NewTask(messageType, []byte(`{"run":`)),
		asynq.NewTask(messageType, []byte(`null`)),
		asynq.NewTask(messageType, []byte(`{"run":"\u0000","fingerprint":"f"}`)),
		asynq.NewTask(messageType, []byte(`{"run":"R","fingerprint":"f","task":1e99}`)),
	} {
		_, err := asynq.NewClientFromRedisClient(q.client).Enqueue(task, asynq.Queue(lane(1, false)))
		check(t, err)
	}
	urgent, future := message(3), message(9)
	urgent.Urgent, future.PlanVersion = true, search.PlanVersion+1
	check(t, q.Send(t.Context(), future, message(1), message(1), message(2), urgent))
	arrived := make(chan int64, 10)
	consume(t, q, func(_ context.Context, m Message) { arrived <- m.Task })
	if got := []int64{<-arrived, <-arrived, <-arrived}; !slices.Equal(got, []int64{3, 1, 2}) {
		t.Errorf("tasks arrived as %v", got)
	}
}

func TestPendingIsRightAfterAClearOrAFlush(t *testing.T) {
	q := open(t, testserver.Redis(t).URL)
	wantPending := func(want ...string) {
		t.Helper()
		if got, err := q.Pending(); err != nil || !slices.Equal(got, want) {
			t.Fatalf("pending %v (%v), want %v", got, err, want)
		}
	}
	for _, empty := range []func() error{q.Clear, func() error { return q.client.FlushAll(t.Context()).Err() }, q.Clear} {
		check(t, q.Send(t.Context(), message(1), message(2)))
		wantPending(message(1).ID(), message(2).ID())
		check(t, empty())
		wantPending()
	}
}

func TestStoppingWaitsForTheHandlerAndTakesNothingMore(t *testing.T) {
	q := open(t, testserver.Redis(t).URL)
	check(t, q.Send(t.Context(), message(1), message(2)))
	started, returned := make(chan struct{}), false
	stop := consume(t, q, func(ctx context.Context, _ Message) {
		close(started)
		<-ctx.Done()
		returned = true
	})
	<-started
	stop()
	if pending, err := q.Pending(); err != nil || !returned || !slices.Contains(pending, message(2).ID()) {
		t.Errorf("handler returned: %v; pending %v (%v)", returned, pending, err)
	}
}

func TestBadURLsNeverShowThePassword(t *testing.T) {
	server, err := url.Parse(testserver.Redis(t).URL)
	check(t, err)
	admin := open(t, server.String()).client
	check(t, admin.Do(t.Context(), "ACL", "SETUSER", "full", "on", ">s3cr/t", "allkeys", "allchannels", "+@all").Err())
	check(t, admin.Do(t.Context(), "ACL", "SETUSER", "weak", "on", ">s3cret", "+ping").Err())
	open(t, " REDIS://full:s3cr%2Ft@"+server.Host+"/1\n")
	for url, want := range map[string]string{
		"redis://:s3cret@" + server.Host:           "WRONGPASS",
		"redis://weak:s3cret@" + server.Host:       "NOPERM",
		"redis://full:s3cr/t@" + server.Host:       "percent-encode",
		"redis://:s3cr%t@" + server.Host:           "bad Redis URL",
		"http://:s3cret@" + server.Host:            "bad Redis URL",
		":s3cret@" + server.Host:                   "bad Redis URL",
		"redis://:s3cret@" + testserver.Address(t): "connection refused",
	} {
		_, err := Open(t.Context(), url)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cr") {
			t.Errorf("%s: got %v, want %q and no password", url, err, want)
		}
	}
}

func TestAClusterOrASentinelIsRefusedByName(t *testing.T) {
	_, busPort, err := net.SplitHostPort(testserver.Address(t))
	check(t, err)
	node := testserver.Redis(t, "--cluster-enabled", "yes", "--cluster-port", busPort)

	address, settings := testserver.Address(t), filepath.Join(t.TempDir(), "sentinel.conf")
	check(t, os.WriteFile(settings, []byte("bind "+strings.Replace(address, ":", "\nport ", 1)+"\n"), 0o600))
	program, err := localserver.FindRedis()
	check(t, err)
	sentinel := exec.CommandContext(t.Context(), program, settings, "--sentinel")
	check(t, sentinel.Start())
	t.Cleanup(func() { _ = sentinel.Wait() })
	testserver.Eventually(t, "the sentinel answers", func() bool {
		_, err = Open(t.Context(), "redis://"+address)
		return !errors.As(err, new(*net.OpError))
	})
	for name, server := range map[string]string{"Redis Cluster": node.URL, "Redis Sentinel": "redis://" + address} {
		for _, database := range []string{"?db=0", "?db=2"} {
			if _, err := Open(t.Context(), server+database); err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("a %s with %s gives %v", name, database, err)
			}
		}
	}
}
