package main

import (
	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/monitor"
	"github.com/nqueens/nqueens/scheduler"
	"github.com/nqueens/nqueens/store"
)

func newSchedulerCommand() *cobra.Command {
	var service serviceFlags
	cmd := &cobra.Command{
		Use:   "scheduler",
		Short: "Feed the cluster's workers and sum their subtotals",
		Long: `Keep a window of tasks on the queue, send lost ones again, and sum and finish runs.

It creates or upgrades the schema at start. A second scheduler stands by and
takes over within seconds if the first one dies.`,
		Example: "  nqueens scheduler --db postgres://nqueens@localhost/nqueens --redis redis://localhost",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log, err := service.logger(cmd)
			if err != nil {
				return err
			}
			db, q, err := openServers(cmd, store.Options{Upgrade: true})
			if err != nil {
				return err
			}
			defer db.Close()
			defer q.Close()
			metrics := monitor.NewScheduler(db)
			s := scheduler.New(db, q, scheduler.Config{Heartbeat: service.heartbeat, Log: log, OnLost: metrics.OnLost})
			stop, err := monitored{metrics, s.Health, db, q}.serve(service.listen, log)
			if err != nil {
				return err
			}
			defer stop()
			return s.Run(cmd.Context())
		},
	}
	service.register(cmd)
	return cmd
}
