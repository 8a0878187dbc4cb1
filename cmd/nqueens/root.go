package main

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/buildinfo"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "nqueens",
		Short: "Count n-queens solutions exactly, on one machine or many",
		Example: `  nqueens count 16           count on this machine
  nqueens submit 24 --wait   count on a cluster
  nqueens runs               list the stored runs`,
		Version:       buildinfo.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addServerFlags(root)
	// Named here so that cobra does not also take -v for it.
	root.Flags().Bool("version", false, "print the release; nqueens version tells more")
	root.SetVersionTemplate("nqueens {{.Version}}\n")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Counting", newCountCommand(), newEstimateCommand(), newSequenceCommand(), newSubmitCommand())
	group("Managing runs", newRunsCommand(), newStatusCommand(), newWaitCommand(), newDashboardCommand(),
		newSetCommand(), newPauseCommand(), newResumeCommand(), newCancelCommand(), newDeleteCommand())
	group("Checking and moving results", newVerifyCommand(), newExportCommand(), newImportCommand(), newAuditCommand())
	group("Running a cluster", newClusterCommand(), newSchedulerCommand(), newWorkerCommand(), newWorkersCommand(),
		newGatewayCommand(), newTokensCommand(), newMigrateCommand())
	root.AddCommand(newBoardCommand(), newVersionCommand(), newHealthcheckCommand())
	return root
}

// noteStart sets *started once a command's own code runs. Cobra does not type
// its errors, but any that it returns before then is about the command line.
func noteStart(root *cobra.Command, started *bool) {
	eachCommand(root, func(cmd *cobra.Command) {
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				*started = true
				return run(cmd, args)
			}
		}
	})
}

func printJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
