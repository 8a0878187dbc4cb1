package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/nqueens/nqueens/internal/monitor"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/store"
)

// listenAddress is a flag that holds host:port. A port alone is on loopback.
type listenAddress string

func (a *listenAddress) String() string { return string(*a) }

func (a *listenAddress) Type() string { return "ADDR" }

func (a *listenAddress) Set(text string) error {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, ":") {
		text = net.JoinHostPort("127.0.0.1", text)
	}
	_, port, splitErr := net.SplitHostPort(text)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || splitErr != nil {
		return usageErrorf("write it as 127.0.0.1:9090, or :9090 for every interface")
	}
	*a = listenAddress(text)
	return nil
}

// monitored is what a service shows on --listen.
type monitored struct {
	metrics prometheus.Collector
	health  func() error
	store   *store.DB
	queue   *queue.Queue
}

// check asks the servers too, since a service stuck on a frozen one has seen no error yet.
func (m monitored) check(ctx context.Context) error {
	return cmp.Or(m.queue.Ping(ctx), m.store.Ping(ctx), m.health())
}

// serve answers on the address, if there is one, until stop is called.
func (m monitored) serve(address listenAddress, log *slog.Logger) (stop func(), err error) {
	return serveMonitoring(address, log, m.metrics, m.check)
}

func serveMonitoring(address listenAddress, log *slog.Logger, metrics prometheus.Collector, check func(context.Context) error) (stop func(), err error) {
	if address == "" {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", string(address))
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	log.Info("serving /healthz and /metrics", "address", listener.Addr().String())
	return monitor.Serve(listener, monitor.Handler(metrics, check)), nil
}
