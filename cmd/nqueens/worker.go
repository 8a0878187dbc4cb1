package main

import (
	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/database"
	"github.com/nqueens/nqueens/internal/monitor"
	"github.com/nqueens/nqueens/internal/source"
	"github.com/nqueens/nqueens/internal/work"
)

// workerConnections is enough for any number of threads, since subtotals share commits.
const workerConnections = 2

func newWorkerCommand() *cobra.Command {
	var compute computeFlags
	var service serviceFlags
	var borrowed borrowedFlags
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Solve the cluster's tasks on this machine",
		Long: `Take tasks from the queue, solve them, and store their subtotals.

A worker checks known answers before it takes work, and may join or leave at any
time. On Ctrl-C or SIGTERM it hands its tasks back and exits.

With --gateway it needs only a token. The token's name is then the host on its
answers, and --host is a label.`,
		Example: `  nqueens worker --db postgres://nqueens@localhost/nqueens --redis redis://localhost
  nqueens worker --threads 8 --host rack3-node7
  NQUEENS_TOKEN=... nqueens worker --gateway https://count.example.org`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := compute.config()
			if err != nil {
				return err
			}
			if config.Log, err = service.logger(cmd); err != nil {
				return err
			}
			config.Heartbeat = service.heartbeat
			if client, err := borrowed.client(cmd, config); err != nil {
				return err
			} else if client != nil {
				return borrowed.serve(cmd.Context(), client, config, service.listen)
			}
			db, q, err := openServers(cmd, database.Options{Connections: workerConnections})
			if err != nil {
				return err
			}
			defer db.Close()
			defer q.Close()
			metrics := monitor.NewWorker()
			config.OnTask = metrics.OnTask
			w, err := work.New(cmd.Context(), config)
			if err != nil {
				return err
			}
			stop, err := monitored{metrics, w.Health, db, q}.serve(service.listen, config.Log)
			if err != nil {
				return err
			}
			defer stop()
			return source.Serve(cmd.Context(), db, q, w)
		},
	}
	compute.register(cmd)
	service.register(cmd)
	borrowed.register(cmd)
	return cmd
}
