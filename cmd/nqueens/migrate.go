package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/store"
)

func newMigrateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "migrate",
		Short:   "Create or upgrade the database's schema",
		Long:    "Create or upgrade the database's schema. A scheduler does the same when it starts.",
		Example: "  nqueens migrate --db postgres://nqueens@localhost/nqueens",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := store.Open(cmd.Context(), databaseLocation(cmd), store.Options{Upgrade: true})
			if err != nil {
				return err
			}
			defer db.Close()
			version, err := db.SchemaVersion(cmd.Context())
			if err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "%s is up to date, at schema version %d.\n", db, version)
			}
			return err
		},
	}
}
