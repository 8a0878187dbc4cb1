package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilSignalled ends at Ctrl-C, SIGTERM or a closed terminal. Either of the first two then ends the process at once.
func untilSignalled() context.Context {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-signals
		// A terminal that closes may hang up twice, and takes with it the reader of any pipe.
		signal.Ignore(syscall.SIGHUP, syscall.SIGPIPE)
		signal.Stop(signals)
		cancel()
	}()
	return ctx
}
