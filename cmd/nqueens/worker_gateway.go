package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/monitor"
	"github.com/nqueens/nqueens/internal/token"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/remote"
)

// borrowedFlags make a worker use a gateway in place of Postgres and Redis.
type borrowedFlags struct {
	gateway, outbox string
	allowHTTP       bool
}

func (f *borrowedFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.gateway, "gateway", "", "work through the gateway at this `URL`, with the token in $NQUEENS_TOKEN")
	flags.StringVar(&f.outbox, "outbox", "", "with --gateway, keep unsent subtotals in `DIR` (default a folder in your state directory)")
	flags.BoolVar(&f.allowHTTP, "allow-http", false, "let --gateway be http:// beyond this machine, which sends the token in the clear")
}

// client is nil for a direct worker. Its errors are usage errors.
func (f *borrowedFlags) client(cmd *cobra.Command, config worker.Config) (*remote.Client, error) {
	changed, text := cmd.Flags().Changed, os.Getenv("NQUEENS_TOKEN")
	switch {
	case !changed("gateway") && (changed("outbox") || changed("allow-http") || text != "" && namedDatabase(cmd) == ""):
		return nil, usageErrorf("a worker with a token needs --gateway URL")
	case !changed("gateway"):
		return nil, nil
	case changed("db") || changed("redis"):
		return nil, usageErrorf("a worker uses either --gateway, or --db and --redis")
	case config.Heartbeat > wire.LongestHeartbeat:
		return nil, usageErrorf("with --gateway, --heartbeat may be at most %v", wire.LongestHeartbeat)
	}
	address, err := remote.ParseURL(f.gateway, f.allowHTTP)
	if errors.Is(err, remote.ErrClearText) {
		return nil, usageErrorf("%w; use https://, or add --allow-http on a network that you trust", err)
	} else if err != nil {
		return nil, usageErrorf("--gateway: %w", err)
	}
	if strings.TrimSpace(text) == "" {
		return nil, usageErrorf("--gateway needs a token in NQUEENS_TOKEN; the organiser of the count makes one with nqueens tokens create")
	}
	secret, err := token.Parse(text)
	if err != nil {
		return nil, usageErrorf("NQUEENS_TOKEN: %w", err)
	}
	return remote.NewClient(address, secret), nil
}

// serve works until the command is interrupted, which is no error.
func (f *borrowedFlags) serve(ctx context.Context, client *remote.Client, config worker.Config, metrics *monitor.Worker, listen listenAddress) error {
	defer client.Close()
	w, err := worker.New(ctx, config)
	if err != nil {
		return err
	}
	source, err := remote.NewSource(client, w, cmp.Or(expandHome(f.outbox), filepath.Join(stateDirectory(), "outbox")))
	if err != nil {
		return fmt.Errorf("cannot keep subtotals on disk: %w; name a folder that may be written with --outbox", err)
	}
	stop, err := serveMonitoring(listen, config.Log, metrics, func(context.Context) error { return w.Health() })
	if err != nil {
		return err
	}
	defer stop()
	if err = w.Work(ctx, source); ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}
