package main

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"

	"github.com/nqueens/nqueens/internal/buildinfo"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/search"
)

type auditReport struct {
	OK      bool   `json:"ok"`
	Problem string `json:"problem,omitempty"`
	*search.Spec
	Fingerprint string        `json:"fingerprint,omitempty"`
	Files       []export.File `json:"files"`
	Tasks       int64         `json:"tasks"`
	TasksDone   int64         `json:"tasks_done"`
	Repeats     int64         `json:"repeats"`

	TasksConfirmed   int64 `json:"tasks_confirmed"`
	ByAnotherHost    int64 `json:"tasks_confirmed_by_another_host"`
	TasksChecksummed int64 `json:"tasks_with_checksum"`
	DisputesSettled  int64 `json:"disputes_settled"`
	SettledByKernels int64 `json:"disputes_settled_by_kernels"`

	Seed           int64   `json:"seed"`
	Recounted      int64   `json:"recounted"`
	RecountedTasks []int64 `json:"recounted_tasks"`
	// FewestCaught is how many tasks must be wrong for the recounts to find one with 95% certainty.
	FewestCaught int64 `json:"fewest_wrong_tasks_caught,omitempty"`

	CPUSeconds float64         `json:"cpu_seconds"`
	Kernels    []export.Effort `json:"kernels"`
	Hosts      []export.Effort `json:"hosts"`

	PassTotals      []string         `json:"pass_totals,omitempty"`
	Count           string           `json:"count,omitempty"`
	Published       string           `json:"published,omitempty"`
	Findings        []export.Finding `json:"findings"`
	FindingsOmitted int64            `json:"findings_omitted,omitempty"`

	recountKernel search.Kernel
}

func newAuditReport(ledger *export.Ledger, seed int64, kernel search.Kernel) auditReport {
	s := ledger.Summarize()
	total, recounted := ledger.Total(s), ledger.Recounted()
	r := auditReport{
		OK: total != nil, Files: append([]export.File{}, ledger.Files...), TasksDone: ledger.Tasks, Repeats: ledger.Repeats,
		TasksConfirmed: s.Confirmed, ByAnotherHost: s.Elsewhere, TasksChecksummed: s.Checksummed, DisputesSettled: s.Disputes,
		SettledByKernels: s.ByKernels,
		Seed:             seed, Recounted: int64(len(recounted)), RecountedTasks: recounted, FewestCaught: export.FewestCaught(ledger.Tasks, int64(len(recounted))),
		CPUSeconds: s.CPUSeconds, Kernels: s.ByKernel, Hosts: s.ByHost, recountKernel: kernel,
		Findings: append([]export.Finding{}, ledger.Findings.Listed...), FindingsOmitted: ledger.Findings.Omitted,
	}
	if plan := ledger.Plan; plan != nil {
		r.Spec, r.Fingerprint, r.Tasks, r.Problem = new(plan.Spec()), plan.Fingerprint(), plan.Tasks(), plan.Spec().String()
		if published, known := search.Published(r.Spec.Problem); known {
			r.Published = published.String()
		}
	}
	if total != nil {
		r.Count = total.String()
		for _, sum := range s.PassSums {
			r.PassTotals = append(r.PassTotals, new(big.Int).Quo(sum, big.NewInt(ledger.Plan.Divisor())).String())
		}
	}
	return r
}

// text is the report for people, fit to be printed as it is.
func (r auditReport) text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Audit by nqueens %s\n\n", buildinfo.String())
	table := newTable(&out)
	line := func(label, format string, args ...any) { fmt.Fprintf(table, label+"\t"+format+"\n", args...) }
	for _, file := range r.Files {
		line("File", "%s, SHA-256 %s", report.Printable(file.Name), file.SHA256)
	}
	if r.Spec != nil {
		line("Problem", "%s", r.Problem)
		line("Plan", "%s method, version %d, %s, fingerprint %s", r.Method, r.Version, report.Quantity(r.Tasks, "task"), r.Fingerprint)
	}
	for _, finding := range r.Findings {
		line("FAULT", "%s", report.Printable(finding.String()))
	}
	if r.OK {
		r.describeEvidence(line)
	} else {
		line("Sample", "Recounted %s, drawn with seed %d.", report.Quantity(r.Recounted, "task"), r.Seed)
		line("Total", "none")
	}
	_ = table.Flush() // a Builder never fails
	return out.String()
}

func (r auditReport) describeEvidence(line func(label, format string, args ...any)) {
	line("Coverage", "The files cover every task; %d have a checksum, and each matches.", r.TasksChecksummed)
	if r.Repeats > 0 {
		line("", "Left out %s.", report.Quantity(r.Repeats, "exact repeat"))
	}
	line("Total", "%s", r.Count)
	if r.DoubleCheck {
		line("First pass", "%s", r.PassTotals[0])
		line("Second pass", "%s", r.PassTotals[1])
		line("", "Both passes of the double check agree.")
	}
	if r.Published != "" {
		line("", "The result agrees with the published value (OEIS %s).", r.Kind.Sequence())
	}
	line("Confirmed", "%s were counted twice or more: %d on another host, %d only with another kernel.",
		formatProgress(r.TasksConfirmed, r.Tasks), r.ByAnotherHost, r.TasksConfirmed-r.ByAnotherHost)
	line("Disputes", "%d settled, none open.", r.DisputesSettled)
	if r.SettledByKernels > 0 {
		line("", "In %d of them one host outvoted another by using two kernels, and no third host has been heard.", r.SettledByKernels)
	}
	if r.Recounted == 0 {
		line("Sample", "This audit recounted no task, so it would catch no wrong one that the checks above miss.")
	} else {
		line("Sample", "Recounted %s; all agree. They were drawn with seed %d, and solved with the %s kernel.", report.Quantity(r.Recounted, "task"), r.Seed, r.recountKernel)
		line("", "Had %.3g%% of the tasks (%d) or more been wrong, such a sample would have caught one at least 95 times in 100.",
			100*float64(r.FewestCaught)/float64(r.Tasks), r.FewestCaught)
	}
	for _, by := range []struct {
		label   string
		efforts []export.Effort
	}{{"CPU time by kernel", r.Kernels}, {"CPU time by host", r.Hosts}} {
		for i, effort := range by.efforts {
			if i > 0 {
				by.label = ""
			}
			line(by.label, "%s: %s in %s", cmp.Or(report.Printable(effort.Name), "not named"), report.FormatSeconds(effort.CPUSeconds), report.Quantity(effort.Counts, "count"))
		}
	}
}
