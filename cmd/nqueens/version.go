package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/buildinfo"
	"github.com/nqueens/nqueens/search"
)

type versionReport struct {
	Release     string          `json:"release"`
	Commit      string          `json:"commit,omitempty"`
	Build       string          `json:"build"`
	Kernel      search.Kernel   `json:"kernel"`
	Kernels     []search.Kernel `json:"kernels"`
	Devices     []search.Device `json:"devices"`
	PlanVersion int             `json:"plan_version"`
	Go          string          `json:"go"`
	Platform    string          `json:"platform"`
}

func newVersionCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Show the release, the commit and the kernel this machine would use",
		Example: "  nqueens version\n  nqueens version --json",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			build, kernels := buildinfo.Read(), search.Kernels()
			devices, noDevices := search.Devices()
			if slices.ContainsFunc(devices, func(d search.Device) bool { return d.Unsuited == "" }) {
				kernels = append(kernels, search.CUDA)
			}
			report := versionReport{
				Release: build.Release, Commit: build.Commit, Build: build.String(),
				Kernel: kernels[0], Kernels: kernels, Devices: devices, PlanVersion: search.PlanVersion,
				Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), report)
			}
			commit := cmp.Or(build.Commit, "not recorded")
			if build.Modified {
				commit += " (modified)"
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "nqueens %s\ncommit        %s\nkernel        %s\ncan run       %s\n%splan version  %d\nbuilt with    %s for %s\n",
				report.Release, commit, report.Kernel, kernelList(kernels), deviceLines(devices, noDevices), report.PlanVersion, report.Go, report.Platform)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object")
	return cmd
}

func deviceLines(devices []search.Device, whyNone error) string {
	if whyNone != nil {
		return fmt.Sprintf("cards         none: %v\n", whyNone)
	}
	var lines strings.Builder
	for _, d := range devices {
		fmt.Fprintf(&lines, "card %-9d%s, %d MB", d.Number, d.Name, d.MemoryBytes>>20)
		if d.Unsuited != "" {
			lines.WriteString("; unusable: " + d.Unsuited)
		}
		lines.WriteString("\n")
	}
	return lines.String()
}

func kernelList(kernels []search.Kernel) string {
	names := make([]string, len(kernels))
	for i, kernel := range kernels {
		names[i] = string(kernel)
	}
	return strings.Join(names, ", ")
}
