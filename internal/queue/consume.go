package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/nqueens/nqueens/internal/logging"
)

const (
	pollInterval    = 100 * time.Millisecond
	errorPause      = 250 * time.Millisecond
	shutdownTimeout = 100 * time.Millisecond
	// shutdownLimit ends the wait for asynq, which takes most of a minute to stop when Redis is frozen.
	shutdownLimit = time.Second
)

// Consume calls handle for each message, up to concurrency at a time, until ctx
// ends. It returns when every call has. The context that handle gets is ctx
// itself, so no trouble with Redis interrupts it; but after an outage of half
// a minute, further calls may start beside the old ones.
func (q *Queue) Consume(ctx context.Context, concurrency int, log *slog.Logger, handle func(context.Context, Message)) error {
	return q.consume(ctx, lanes(), concurrency, log, handle)
}

// ConsumeVersion is Consume for one plan version, a message at a time. It fetches
// the next only when handle has returned.
func (q *Queue) ConsumeVersion(ctx context.Context, planVersion int, log *slog.Logger, handle func(context.Context, Message)) error {
	return q.consume(ctx, lanesOf(planVersion), 1, log, handle)
}

func (q *Queue) consume(ctx context.Context, lanes map[string]int, concurrency int, log *slog.Logger, handle func(context.Context, Message)) error {
	log = logging.Throttled(log)
	options := q.options
	client := redis.NewClient(&options)
	client.AddHook(pauseOnError{})
	server := asynq.NewServerFromRedisClient(client, asynq.Config{
		Concurrency:       concurrency,
		Queues:            lanes,
		StrictPriority:    true,
		TaskCheckInterval: pollInterval,
		ShutdownTimeout:   shutdownTimeout,
		RetryDelayFunc:    func(int, error, *asynq.Task) time.Duration { return time.Second },
		Logger:            asynqLog{log},
		LogLevel:          asynq.WarnLevel,
	})

	// Each call holds a read lock, so taking the write lock waits for them all.
	var calls sync.RWMutex
	err := server.Start(asynq.HandlerFunc(func(taskCtx context.Context, task *asynq.Task) error {
		message, err := decode(task)
		if err != nil {
			log.Warn("rejected a malformed message", "error", err)
			return nil
		}
		func() {
			calls.RLock()
			defer calls.RUnlock()
			if ctx.Err() == nil {
				handle(ctx, message)
			}
		}()
		if ctx.Err() != nil {
			// Keep the slot, or asynq would fetch more; it puts this message back as it stops.
			<-taskCtx.Done()
			return taskCtx.Err()
		}
		return nil
	}))
	if err != nil {
		_ = client.Close()
		return q.explain(err)
	}

	<-ctx.Done()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		server.Shutdown()
		// asynq panics if its client closes first.
		_ = client.Close()
	}()
	select {
	case <-stopped:
	case <-time.After(shutdownLimit):
	}
	calls.Lock()
	defer calls.Unlock()
	return nil
}

func decode(task *asynq.Task) (Message, error) {
	var message Message
	if task.Type() != messageType {
		return message, fmt.Errorf("unknown type %.40q", task.Type())
	}
	if err := json.Unmarshal(task.Payload(), &message); err != nil {
		return message, err
	}
	if !isIdentifier(message.Run) || message.Fingerprint == "" {
		return message, errors.New("it names no run or no plan")
	}
	return message, nil
}

// isIdentifier keeps from the database any text that would make it answer with an error.
func isIdentifier(text string) bool {
	for _, r := range text {
		if r <= ' ' || r > '~' {
			return false
		}
	}
	return text != "" && len(text) <= 64
}

// pauseOnError gives asynq's fetch loop the backoff that it lacks.
type pauseOnError struct{}

func (pauseOnError) DialHook(next redis.DialHook) redis.DialHook { return next }

func (pauseOnError) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (pauseOnError) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		isScript := cmd.Name() == "evalsha" || cmd.Name() == "eval"
		// The other three are in the normal course of things, the last after Redis was emptied.
		if isScript && err != nil && !errors.Is(err, redis.Nil) &&
			!redis.HasErrorPrefix(err, "NOSCRIPT") && !redis.HasErrorPrefix(err, "NOT FOUND") {
			time.Sleep(errorPause)
		}
		return err
	}
}

// asynqLog passes on asynq's errors under one message, so that they are throttled together.
// Its warnings are about retries and requeues, which the scheduler makes good.
type asynqLog struct{ log *slog.Logger }

func (l asynqLog) Debug(...any)      {}
func (l asynqLog) Info(...any)       {}
func (l asynqLog) Warn(args ...any)  { l.log.Debug("queue warning", "detail", fmt.Sprint(args...)) }
func (l asynqLog) Error(args ...any) { l.log.Warn("trouble with Redis", "error", fmt.Sprint(args...)) }
func (l asynqLog) Fatal(args ...any) { l.Error(args...) }
