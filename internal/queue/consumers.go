package queue

import (
	"context"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// asynqServers is the key of the set of consumers. Each member is a key that expires soon after its consumer falls silent.
const asynqServers = "asynq:servers"

// Consumer is a process that takes messages.
type Consumer struct {
	Machine string
	PID     int
}

// Consumers lists the processes that have been connected in the last ten seconds. It does
// not ask asynq's inspector, which would need all the machines' clocks to agree.
func (q *Queue) Consumers(ctx context.Context) ([]Consumer, error) {
	keys, err := q.client.ZRange(ctx, asynqServers, 0, -1).Result()
	if err != nil || len(keys) == 0 {
		return nil, q.explain(err)
	}
	exists := make([]*redis.IntCmd, len(keys))
	pipe := q.client.Pipeline()
	for i, key := range keys {
		exists[i] = pipe.Exists(ctx, key)
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, q.explain(err)
	}
	var consumers []Consumer
	for i, key := range keys {
		parts := strings.Split(strings.TrimPrefix(key, asynqServers+":{"), ":") // machine, PID and a random name
		if last := len(parts) - 1; exists[i].Val() == 0 || last < 2 {
			pipe.ZRem(ctx, asynqServers, key)
		} else if pid, err := strconv.Atoi(parts[last-1]); err == nil {
			consumers = append(consumers, Consumer{strings.Join(parts[:last-1], ":"), pid})
		}
	}
	_, err = pipe.Exec(ctx)
	return consumers, q.explain(err)
}
