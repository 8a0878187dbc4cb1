package main

import (
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/spf13/cobra"
)

// The container image has no shell, curl or wget to ask with.
func newHealthcheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "healthcheck ADDR",
		Short:  "Exit with 0 if the service at ADDR is healthy",
		Hidden: true,
		Args:   oneArgument("the service's --listen address"),
		RunE: func(cmd *cobra.Command, args []string) error {
			var address listenAddress
			if err := address.Set(args[0]); err != nil {
				return usageErrorf("bad address %q: %w", args[0], err)
			}
			request, err := http.NewRequestWithContext(cmd.Context(), http.MethodGet, "http://"+string(address)+"/healthz", nil)
			if err != nil {
				return err
			}
			response, err := (&http.Client{Timeout: 5 * time.Second}).Do(request)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			if response.StatusCode != http.StatusOK {
				reason, _ := io.ReadAll(io.LimitReader(response.Body, 1000)) // the status alone would do
				return fmt.Errorf("%s: %q", response.Status, reason)
			}
			return nil
		},
	}
}
