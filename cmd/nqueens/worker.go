package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/monitor"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker/source"
)

// workerConnections is enough for any number of threads, since subtotals share commits.
const workerConnections = 2

func newWorkerCommand() *cobra.Command {
	var compute computeFlags
	var service serviceFlags
	var borrowed borrowedFlags
	var shift, idleLimit time.Duration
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
  nqueens worker --for 8h --exit-when-idle 10m
  NQUEENS_TOKEN=... nqueens worker --gateway https://count.example.org`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := compute.config(cmd, workload{recounts: true})
			if err != nil {
				return err
			}
			contributed := &contribution{out: cmd.ErrOrStderr()}
			cmd.SetErr(contributed)
			if config.Log, err = service.logger(cmd); err != nil {
				return err
			}
			for flag, value := range map[string]time.Duration{"for": shift, "exit-when-idle": idleLimit} {
				if cmd.Flags().Changed(flag) && value <= 0 {
					return usageErrorf("--%s must be a time such as 10m or 8h, not %v", flag, value)
				}
			}
			config.Heartbeat, config.For, config.IdleLimit = service.heartbeat, shift, idleLimit
			metrics := monitor.NewWorker()
			config.OnTask = func(cpu time.Duration, err error) {
				metrics.OnTask(cpu, err)
				contributed.add(cpu, err)
			}
			defer contributed.show(cmd.Context(), config.Log)()
			if client, err := borrowed.client(cmd, config); err != nil {
				return err
			} else if client != nil {
				return borrowed.serve(cmd.Context(), client, config, metrics, service.listen)
			}
			db, q, err := openServers(cmd, store.Options{Connections: workerConnections, Yielding: true})
			if err != nil {
				return err
			}
			defer db.Close()
			defer q.Close()
			w, err := source.NewWorker(cmd.Context(), db, config)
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
	cmd.Flags().DurationVar(&shift, "for", 0, "after this `TIME`, such as 8h, finish the tasks under way and exit")
	cmd.Flags().DurationVar(&idleLimit, "exit-when-idle", 0, "exit after this `TIME` without a task")
	service.register(cmd)
	borrowed.register(cmd)
	return cmd
}
