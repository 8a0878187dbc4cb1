package main

import (
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/dashboard"
	"github.com/nqueens/nqueens/internal/monitor"
)

func newDashboardCommand() *cobra.Command {
	address := listenAddress("127.0.0.1:8080")
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "Watch runs and workers in a browser",
		Long: `Serve a live, read-only view of the database's runs and workers until Ctrl-C.
It has no login: anyone who can reach the address can read it.`,
		Example: "  nqueens dashboard\n  nqueens dashboard --listen 9000 --db ./q22.db",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			handler, err := dashboard.New(databaseLocation(cmd))
			if err != nil {
				return err
			}
			defer handler.Close()
			listener, err := net.Listen("tcp", string(address))
			if err != nil {
				return fmt.Errorf("%w; choose another address with --listen", err)
			}
			stop := monitor.Serve(listener, handler)
			defer stop()
			fmt.Fprintf(cmd.OutOrStdout(), "The dashboard is at %s\n", browserURL(listener.Addr().(*net.TCPAddr)))
			if err := handler.Health(cmd.Context()); err != nil && cmd.Context().Err() == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "Waiting for the database: %v.\n", err)
			}
			<-cmd.Context().Done()
			return nil
		},
	}
	cmd.Flags().Var(&address, "listen", "serve at this host:port; a port alone is on loopback")
	return cmd
}

func browserURL(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d/ (and on every other interface)", address.Port)
	}
	return fmt.Sprintf("http://%s/", address)
}
