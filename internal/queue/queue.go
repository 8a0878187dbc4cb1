package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"
	redislog "github.com/redis/go-redis/v9/logging"

	"github.com/nqueens/nqueens/internal/serverurl"
	"github.com/nqueens/nqueens/search"
)

const (
	messageType    = "nqueens:count"
	networkTimeout = 2 * time.Second
	// asynq insists on a timeout for every task.
	taskTimeout = 10 * 365 * 24 * time.Hour
	// mostListed is more than the scheduler ever keeps on the queue.
	mostListed = 1 << 20
)

// Message asks for one count of one task.
type Message struct {
	Run         string `json:"run"` // its random identifier
	Fingerprint string `json:"fingerprint"`
	PlanVersion int    `json:"plan_version"`
	Task        int64  `json:"task"`
	Round       int64  `json:"round"`
	Attempt     int64  `json:"attempt"`
	// Urgent messages go ahead of all others.
	Urgent bool `json:"-"`
}

// ID tells a message from all others. It holds the attempt because asynq
// refuses an ID that it still knows, even from a dead worker's task.
func (m Message) ID() string { return fmt.Sprintf("%s:%d:%d:%d", m.Run, m.Task, m.Round, m.Attempt) }

// lane names an asynq queue. Each plan version has its own, so that an old
// worker never takes work that it cannot do.
func lane(planVersion int, urgent bool) string {
	if urgent {
		return fmt.Sprintf("nqueens-v%d-urgent", planVersion)
	}
	return fmt.Sprintf("nqueens-v%d", planVersion)
}

// lanes gives the priority of each queue that this release knows.
func lanes() map[string]int {
	priorities := map[string]int{}
	for version := 1; version <= search.PlanVersion; version++ {
		maps.Copy(priorities, lanesOf(version))
	}
	return priorities
}

func lanesOf(planVersion int) map[string]int {
	return map[string]int{lane(planVersion, false): 1, lane(planVersion, true): 2}
}

// Queue is a connection to Redis. It is safe for concurrent use.
type Queue struct {
	options redis.Options
	client  *redis.Client
}

// go-redis has one logger for the process, which prints every failed dial. Its errors reach us anyway.
var silenceRedis = sync.OnceFunc(redislog.Disable)

// Open connects to a redis:// or rediss:// URL. Its errors never hold a password.
func Open(ctx context.Context, url string) (*Queue, error) {
	silenceRedis()
	url, err := serverurl.Clean(url)
	if err != nil {
		return nil, fmt.Errorf("bad Redis URL: %w", err)
	}
	options, err := redis.ParseURL(url)
	if err != nil || !strings.HasPrefix(url, "redis") {
		// The parser's message may quote the URL.
		return nil, errors.New("bad Redis URL: write it as redis://user:password@host:6379/0, or with rediss:// for TLS")
	}
	options.DialTimeout = cmp.Or(options.DialTimeout, networkTimeout)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, networkTimeout)
	options.WriteTimeout = cmp.Or(options.WriteTimeout, networkTimeout)
	// Every caller tries again by itself, and should not be held up.
	options.MaxRetries, options.DialerRetries, options.ContextTimeoutEnabled = -1, 1, true

	q := &Queue{options: *options, client: redis.NewClient(options)}
	if err := q.vet(ctx); err != nil {
		_ = q.Close()
		return nil, fmt.Errorf("cannot connect to %w", err)
	}
	return q, nil
}

// vet refuses a server that is one of several. The queue's keys must all be in one place.
func (q *Queue) vet(ctx context.Context) error {
	// Unlike INFO, HELLO is open to every user. A server or proxy that lacks it is left to Ping.
	hello, options := redis.NewMapStringInterfaceCmd(ctx, "HELLO"), q.options
	options.DB = 0 // such servers have no other, and would say only that
	probe := redis.NewClient(&options)
	defer probe.Close()
	if err := probe.Process(ctx, hello); err != nil && !errors.As(err, new(redis.Error)) {
		return q.explain(err)
	}
	switch hello.Val()["mode"] {
	case "cluster":
		return q.explain(errors.New("it is a node of a Redis Cluster, which nqueens cannot use; give it one plain Redis server, which need keep nothing"))
	case "sentinel":
		return q.explain(errors.New("it is a Redis Sentinel, which nqueens cannot use; give it the address of one plain Redis server, such as the master"))
	}
	return q.Ping(ctx)
}

// Close closes the connection.
func (q *Queue) Close() error { return q.client.Close() }

// String names the server, without any password.
func (q *Queue) String() string { return "Redis at " + q.options.Addr }

// Ping checks that Redis answers, and lets this user's scripts write to the
// queue's keys, which one that is full or read-only does not.
func (q *Queue) Ping(ctx context.Context) error {
	const registerLane = "return redis.call('SADD', KEYS[1], ARGV[1])"
	return q.explain(q.client.Eval(ctx, registerLane, []string{asynqQueues}, lane(search.PlanVersion, false)).Err())
}

func (q *Queue) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", q, err)
}

// Send puts messages on the queue in order. After an error, any of them may be there.
func (q *Queue) Send(ctx context.Context, messages ...Message) error {
	// A client registers a queue only once, so an old one would not notice that Redis was emptied.
	client := asynq.NewClientFromRedisClient(q.client)
	for _, message := range messages {
		payload, err := json.Marshal(message)
		if err != nil {
			return err
		}
		_, err = client.EnqueueContext(ctx, asynq.NewTask(messageType, payload),
			asynq.Queue(lane(message.PlanVersion, message.Urgent)), asynq.TaskID(message.ID()), asynq.Timeout(taskTimeout))
		// If the other copy never runs, Pending will not list it, and the job is sent again.
		if err != nil && !errors.Is(err, asynq.ErrTaskIDConflict) {
			return q.explain(err)
		}
	}
	return nil
}

// Pending returns the IDs of the messages that no worker has taken yet.
func (q *Queue) Pending() ([]string, error) {
	var ids []string
	err := q.eachLane(func(inspector *asynq.Inspector, name string) error {
		tasks, err := inspector.ListPendingTasks(name, asynq.PageSize(mostListed))
		for _, task := range tasks {
			ids = append(ids, task.ID)
		}
		return err
	})
	return ids, err
}

// Clear removes the messages that no worker has taken yet.
func (q *Queue) Clear() error {
	return q.eachLane(func(inspector *asynq.Inspector, name string) error {
		_, err := inspector.DeleteAllPendingTasks(name)
		return err
	})
}

// asynqQueues is the key of the set of queues that exist.
const asynqQueues = "asynq:queues"

func (q *Queue) eachLane(visit func(inspector *asynq.Inspector, name string) error) error {
	inspector := asynq.NewInspectorFromRedisClient(q.client)
	names, err := inspector.Queues()
	if err != nil {
		return q.explain(err)
	}
	known := lanes()
	for _, name := range names {
		if known[name] == 0 {
			continue
		}
		if err := visit(inspector, name); err != nil && !errors.Is(err, asynq.ErrQueueNotFound) {
			return q.explain(err)
		}
	}
	return nil
}
