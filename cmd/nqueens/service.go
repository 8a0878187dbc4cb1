package main

import (
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/worker"
)

const shortestHeartbeat, longestHeartbeat = 50 * time.Millisecond, time.Hour

// serviceFlags are shared by the scheduler, the worker and the gateway.
type serviceFlags struct {
	logFormat, logLevel string
	heartbeat           time.Duration
	listen              listenAddress
}

func (f *serviceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.logFormat, "log-format", "text", "the log's `FORMAT`: text or json")
	flags.StringVar(&f.logLevel, "log-level", "info", "the least `LEVEL` logged: debug, info, warn or error")
	flags.DurationVar(&f.heartbeat, "heartbeat", worker.DefaultHeartbeat, "how often workers report; one that misses four counts as lost")
	flags.Var(&f.listen, "listen", "serve /healthz and Prometheus /metrics at this host:port")
	completeWith(cmd, "log-format", []string{"text", "json"})
	completeWith(cmd, "log-level", []string{"debug", "info", "warn", "error"})
}

// logger checks all the flags, and makes the service's log on standard error.
func (f *serviceFlags) logger(cmd *cobra.Command) (*slog.Logger, error) {
	if f.heartbeat < shortestHeartbeat || f.heartbeat > longestHeartbeat {
		return nil, usageErrorf("--heartbeat must be from %v to %v, not %v", shortestHeartbeat, longestHeartbeat, f.heartbeat)
	}
	var level slog.Level
	if err := level.UnmarshalText([]byte(strings.TrimSpace(f.logLevel))); err != nil {
		return nil, usageErrorf("--log-level must be debug, info, warn or error, not %q", f.logLevel)
	}
	options := &slog.HandlerOptions{Level: level}
	switch strings.ToLower(strings.TrimSpace(f.logFormat)) {
	case "text":
		return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options)), nil
	}
	return nil, usageErrorf("--log-format must be text or json, not %q", f.logFormat)
}
