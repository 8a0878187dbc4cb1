package main

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "nqueens",
		Short: "Count n-queens solutions exactly, on one machine or many",
		Example: `  nqueens count 16           count on this machine
  nqueens submit 24 --wait   count on a cluster
  nqueens runs               list the stored runs`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addServerFlags(root)
	// One command a line.
	root.AddCommand(
		newCountCommand(),
		newEstimateCommand(),
		newRunsCommand(),
		newStatusCommand(),
		newResumeCommand(),
		newVerifyCommand(),
		newMigrateCommand(),
		newSchedulerCommand(),
		newWorkerCommand(),
		newClusterCommand(),
		newHealthcheckCommand(),
		newSubmitCommand(),
		newWaitCommand(),
		newWorkersCommand(),
		newDashboardCommand(),
		newPauseCommand(),
		newCancelCommand(),
		newDeleteCommand(),
		newSequenceCommand(),
		newExportCommand(),
		newImportCommand(),
		newAuditCommand(),
		newBoardCommand(),
		newVersionCommand(),
	)
	return root
}

// noteStart sets *started once a command's own code runs. Cobra does not type
// its errors, but any that it returns before then is about the command line.
func noteStart(cmd *cobra.Command, started *bool) {
	if cmd.HasParent() && !cmd.Runnable() {
		// Left alone, cobra answers an unknown subcommand with help and success.
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		noteStart(sub, started)
	}
}

func printJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
