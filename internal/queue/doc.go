// Package queue carries jobs from the scheduler to workers. It is the only
// package that knows asynq and Redis.
//
// The queue promises little: a message may be lost, repeated or stale. The
// database says what is really wanted.
//
// Each plan version has its own queues, so a worker never takes what it cannot solve. Two
// databases that share one Redis database still count correctly, but slowly.
package queue
