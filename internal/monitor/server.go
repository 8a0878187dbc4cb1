// Package monitor serves /healthz and Prometheus /metrics for a scheduler or a worker.
package monitor

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/nqueens/nqueens/internal/buildinfo"
)

// answerLimit bounds a request's use of Postgres and Redis, which may be frozen.
const answerLimit = 3 * time.Second

// Handler serves the metrics, and the health that check reports.
func Handler(metrics prometheus.Collector, check func(context.Context) error) http.Handler {
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "nqueens_build_info", Help: "Always 1; the label names this build.",
		ConstLabels: prometheus.Labels{"build": buildinfo.String()},
	})
	build.Set(1)
	registry := prometheus.NewRegistry()
	registry.MustRegister(metrics, build, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	mux := http.NewServeMux()
	// Scrapes share the service's few database connections, so they must not pile up.
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 3}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), answerLimit)
		defer cancel()
		if err := check(ctx); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}

// Serve answers requests in the background until stop is called.
func Serve(listener net.Listener, handler http.Handler) (stop func()) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	// If serving ever fails the count goes on, and the failed scrapes tell of it.
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }
}
