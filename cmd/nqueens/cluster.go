package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/internal/localserver"
	"github.com/nqueens/nqueens/store"
)

func newClusterCommand() *cobra.Command {
	var compute computeFlags
	var dir string
	var noWorker bool
	var certificate certificateFlags
	dashboard, gateway := listenAddress("127.0.0.1:0"), listenAddress("")
	cmd := &cobra.Command{
		Use:   "cluster",
		Short: "Start a whole cluster on this machine, without Docker",
		Long: `Start private Postgres and Redis servers on loopback, a scheduler, a worker,
a gateway and a dashboard.

Postgres and redis-server must be installed, but need not be running. Ctrl-C stops
everything, and the same command later goes on with the same runs.`,
		Example: "  nqueens cluster\n  nqueens cluster --dir ./queens --threads 4\n  nqueens cluster --domain count.example.org",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("db") || cmd.Flags().Changed("redis") {
				return usageErrorf("cluster starts its own servers; to use yours, run nqueens scheduler and nqueens worker")
			}
			if dir == "" {
				return usageErrorf("--dir must name a directory")
			}
			if _, err := compute.config(cmd, workload{nothing: true}); err != nil {
				return err
			}
			certificate.dir = filepath.Join(dir, "certificates")
			if err := certificate.check(); err != nil {
				return err
			}
			worker := []string{"worker"}
			for _, name := range []string{"threads", "kernel", "devices", "host"} {
				if flag := cmd.Flag(name); flag.Changed {
					worker = append(worker, "--"+name+"="+flag.Value.String())
				}
			}
			cluster, err := localserver.StartCluster(cmd.Context(), expandHome(dir))
			if err != nil {
				return err
			}
			services := [][]string{
				{"scheduler"},
				{"dashboard", "--listen", string(dashboard)},
				append([]string{"gateway", "--listen", cmp.Or(string(gateway), usualGatewayAddress(certificate))}, certificate.args()...),
			}
			if !noWorker {
				services = append(services, worker)
			}
			return errors.Join(runCluster(cmd, cluster, services), cluster.Close())
		},
	}
	compute.register(cmd)
	cmd.Flags().StringVar(&dir, "dir", defaultClusterDirectory(), "keep the data in `DIR`")
	cmd.Flags().Var(&dashboard, "listen", "serve the dashboard at this host:port; port 0 is any free one")
	cmd.Flags().Var(&gateway, "gateway-listen", "serve the gateway at this host:port (default "+domainAddress+" with --domain; otherwise "+defaultGateway+" or any free port)")
	cmd.Flags().BoolVar(&noWorker, "no-worker", false, "leave the counting to other machines")
	certificate.register(cmd)
	return cmd
}

// usualGatewayAddress keeps the port from one start to the next where it can, so that workers find it again.
func usualGatewayAddress(certificate certificateFlags) string {
	if certificate.hasDomain() {
		return domainAddress
	}
	probe, err := net.Listen("tcp", defaultGateway)
	if err != nil || probe.Close() != nil {
		return "127.0.0.1:0"
	}
	return defaultGateway
}

func defaultClusterDirectory() string {
	if os.Geteuid() == 0 {
		// Postgres then runs as another user, who cannot enter root's home.
		return "/var/lib/nqueens/cluster"
	}
	return filepath.Join(stateDirectory(), "cluster")
}

// runCluster runs the services in this process until it is interrupted or one of them fails.
func runCluster(cmd *cobra.Command, cluster *localserver.Cluster, services [][]string) error {
	// The schema comes first, since only a scheduler would upgrade it.
	db, err := store.Open(cmd.Context(), cluster.Postgres.URL(), store.Options{Upgrade: true})
	if err != nil {
		return err
	}
	if err := db.Close(); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "The cluster is up; Ctrl-C stops it. In another terminal:\n\n  . '%s'\n  nqueens submit 16 --wait\n\n",
		strings.ReplaceAll(cluster.EnvFile, "'", `'\''`))

	group, ctx := errgroup.WithContext(cmd.Context())
	for _, service := range services {
		root := newRootCommand()
		root.SetArgs(append(service, "--db", cluster.Postgres.URL(), "--redis", cluster.Redis.URL()))
		root.SetOut(cmd.OutOrStdout())
		// They share the terminal, so none may take it for one and redraw a line.
		root.SetErr(struct{ io.Writer }{cmd.ErrOrStderr()})
		group.Go(func() error { return root.ExecuteContext(ctx) })
	}
	group.Go(func() error {
		return cluster.Supervise(ctx, func(name string) { cmd.PrintErrf("%s has stopped; starting it again\n", name) })
	})
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}
