package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/internal/gateway"
	"github.com/nqueens/nqueens/internal/logging"
	"github.com/nqueens/nqueens/internal/monitor"
	"github.com/nqueens/nqueens/store"
)

const defaultGateway = "127.0.0.1:8443"

func newGatewayCommand() *cobra.Command {
	service := serviceFlags{listen: defaultGateway}
	var certificate certificateFlags
	cmd := &cobra.Command{
		Use:   "gateway",
		Short: "Let workers that have only a token take part",
		Long: `Serve the cluster's tasks over HTTPS to workers that have a token, and need no
password for Postgres or Redis. See nqueens tokens.

A gateway keeps nothing of its own. It may be restarted at any time, and several may run.`,
		Example: "  nqueens gateway --listen :8443 --tls-cert fullchain.pem --tls-key privkey.pem",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log, err := service.logger(cmd)
			if err != nil {
				return err
			}
			secure, err := certificate.load()
			if err != nil {
				return err
			}
			db, q, err := openServers(cmd, store.Options{Connections: gateway.Connections})
			if err != nil {
				return err
			}
			defer db.Close()
			defer q.Close()
			var g *gateway.Gateway
			metrics := monitor.NewGateway(func() int { return g.Waiting() })
			if g, err = gateway.New(db, q, gateway.Config{Heartbeat: service.heartbeat, Log: log, Observer: metrics}); err != nil {
				return err
			}
			listener, err := net.Listen("tcp", string(service.listen))
			if err != nil {
				return fmt.Errorf("%w; choose another address with --listen", err)
			}
			routes, monitoring := http.NewServeMux(), monitor.Handler(metrics, g.Health)
			routes.Handle("/", g.Handler())
			routes.Handle("/healthz", monitoring)
			routes.Handle("/metrics", monitoring)
			group, ctx := errgroup.WithContext(cmd.Context())
			group.Go(func() error { return g.Run(ctx) })
			group.Go(func() error { return servePublic(ctx, listener, secure, routes, log) })
			return group.Wait()
		},
	}
	service.register(cmd)
	cmd.Flag("listen").Usage = "serve workers, /healthz and Prometheus /metrics at this host:port"
	certificate.register(cmd)
	return cmd
}

type certificateFlags struct{ cert, key string }

func (f *certificateFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.cert, "tls-cert", "", "serve the gateway over HTTPS, with the certificate chain in this PEM `FILE`")
	cmd.Flags().StringVar(&f.key, "tls-key", "", "the PEM `FILE` with that certificate's private key")
}

// load gives nil if there is to be no TLS.
func (f *certificateFlags) load() (*tls.Config, error) {
	if f.cert == "" && f.key == "" {
		return nil, nil
	}
	if f.cert == "" || f.key == "" {
		return nil, usageErrorf("--tls-cert and --tls-key go together")
	}
	pair, err := tls.LoadX509KeyPair(expandHome(f.cert), expandHome(f.key))
	if err != nil {
		return nil, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}

// servePublic serves callers that may be slow or hostile, until ctx ends.
func servePublic(ctx context.Context, listener net.Listener, secure *tls.Config, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler: handler, TLSConfig: secure, MaxHeaderBytes: 16 << 10,
		ReadHeaderTimeout: 20 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
		ErrorLog: logging.Foreign(log, "trouble with a connection"),
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	address, serve := "https://"+listener.Addr().String(), func() error { return server.ServeTLS(listener, "", "") }
	if secure == nil {
		address, serve = "http://"+listener.Addr().String(), func() error { return server.Serve(listener) }
		if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
			log.Warn("serving without TLS; workers on other machines need --tls-cert and --tls-key here, or a proxy in front that does TLS")
		}
	}
	log.Info("gateway started", "address", address)
	if err := serve(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
