package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/report"
)

func TestWorkersNamesAMachineOnlyWhereItsHostDoesNot(t *testing.T) {
	for want, worker := range map[string]report.Worker{
		"rack3":            {Host: "rack3", Machine: "rack3"},
		"rack3 (3)":        {Host: "rack3", Machine: "3"},
		"compose (4f2a)":   {Host: "compose", Machine: "4f2a"},
		"alice (laptop)":   {Host: "alice", Machine: "laptop", Token: true},
		"rented/4f2a":      {Host: "rented/4f2a", Machine: "4f2a", Token: true, Own: true},
		"rented/4f2a (9c)": {Host: "rented/4f2a", Machine: "9c", Token: true, Own: true},
	} {
		var table strings.Builder
		cmd := &cobra.Command{}
		cmd.SetOut(&table)
		if err := printWorkers(cmd, report.Cluster{Workers: []report.Worker{worker}}); err != nil || !strings.Contains(table.String(), "\n"+want+"  ") {
			t.Errorf("no row begins %q in %s: %v", want, &table, err)
		}
	}
}
