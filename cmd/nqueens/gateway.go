package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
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

A gateway keeps nothing but its certificate. It may be restarted at any time, and several may run.`,
		Example: "  nqueens gateway --domain count.example.org\n  nqueens gateway --listen :443 --tls-cert fullchain.pem --tls-key privkey.pem",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log, err := service.logger(cmd)
			if err != nil {
				return err
			}
			keeper, err := certificate.load()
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
			config := gateway.Config{Heartbeat: service.heartbeat, Log: log}
			var secure *tls.Config
			if keeper != nil {
				secure, config.Certificate = keeper.TLSConfig(), keeper.Current
			}
			metrics := monitor.NewGateway(func() int { return g.Waiting() }, config.Certificate)
			config.Observer = metrics
			if g, err = gateway.New(db, q, config); err != nil {
				return err
			}
			if certificate.hasDomain() && !cmd.Flags().Changed("listen") {
				service.listen = domainAddress
			}
			listener, err := listenPublic(service.listen)
			if err != nil {
				return err
			}
			routes, monitoring := http.NewServeMux(), monitor.Handler(metrics, g.Health)
			routes.Handle("/", g.Handler())
			routes.Handle("/healthz", monitoring)
			routes.Handle("/metrics", monitoring)
			group, ctx := errgroup.WithContext(cmd.Context())
			if keeper != nil {
				go keeper.Run(ctx, service.heartbeat, log)
			}
			group.Go(func() error { return g.Run(ctx) })
			group.Go(func() error { return servePublic(ctx, listener, secure, routes, log) })
			return group.Wait()
		},
	}
	service.register(cmd)
	cmd.Flag("listen").Usage = "serve workers, /healthz and Prometheus /metrics at this host:port; with --domain the default is " + domainAddress
	certificate.register(cmd)
	cmd.Flags().StringVar(&certificate.dir, "certificates", filepath.Join(stateDirectory(), "certificates"), "with --domain, keep the certificate and its keys in `DIR`")
	return cmd
}

// listenPublic explains a failure in the words of both commands that start a gateway.
func listenPublic(address listenAddress) (net.Listener, error) {
	const otherAddress = "choose another address with --listen, or for cluster --gateway-listen"
	listener, err := net.Listen("tcp", string(address))
	if errors.Is(err, os.ErrPermission) {
		return nil, fmt.Errorf("%w; a port below 1024 needs root or CAP_NET_BIND_SERVICE, or else forward it and %s", err, otherAddress)
	} else if err != nil {
		return nil, fmt.Errorf("%w; %s", err, otherAddress)
	}
	return listener, nil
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
			log.Warn("serving without TLS; workers on other machines need --domain, or --tls-cert and --tls-key, or a proxy in front that does TLS")
		}
	}
	log.Info("gateway started", "address", address)
	if err := serve(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
