package main

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"

	"github.com/nqueens/nqueens/internal/buildinfo"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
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
	// SettledByKernels is always 0, since one host never outvotes another.
	SettledByKernels int64 `json:"disputes_settled_by_kernels"`

	Seed           int64   `json:"seed"`
	Recounted      int64   `json:"recounted"`
	RecountedTasks []int64 `json:"recounted_tasks"`
	// FewestCaught is how many tasks must be wrong for the recounts to find one with 95% certainty.
	FewestCaught int64 `json:"fewest_wrong_tasks_caught,omitempty"`

	CPUSeconds float64 `json:"cpu_seconds"`
	// CardSeconds is the part of CPUSeconds that was a card's time.
	CardSeconds float64         `json:"card_seconds,omitempty"`
	Cards       []export.Effort `json:"cards,omitempty"`
	Kernels     []export.Effort `json:"kernels"`
	Hosts       []export.Effort `json:"hosts"`

	PassTotals []string `json:"pass_totals,omitempty"`
	Count      string   `json:"count,omitempty"`
	report.Comparison
	Checks          []export.Check   `json:"checks,omitempty"`
	Findings        []export.Finding `json:"findings"`
	FindingsOmitted int64            `json:"findings_omitted,omitempty"`

	recounts auditRecounts
}

func newAuditReport(ledger *export.Ledger, audit export.Audit, recounts auditRecounts) auditReport {
	recounted := ledger.Recounted()
	r := auditReport{
		OK: audit.Total != nil, Files: append([]export.File{}, ledger.Files...), TasksDone: ledger.Tasks, Repeats: ledger.Repeats,
		TasksConfirmed: audit.Confirmed, ByAnotherHost: audit.Elsewhere, TasksChecksummed: audit.Checksummed, DisputesSettled: audit.Disputes,
		Seed: recounts.seed, Recounted: int64(len(recounted)), RecountedTasks: recounted, FewestCaught: export.FewestCaught(ledger.Tasks, recounts.drawn),
		CPUSeconds: audit.Accepted.CPUSeconds, CardSeconds: audit.Accepted.CardSeconds, Kernels: audit.ByKernel, Hosts: audit.ByHost, Cards: audit.ByCard,
		Checks: audit.Checks, Findings: append([]export.Finding{}, ledger.Findings.Listed...), FindingsOmitted: ledger.Findings.Omitted, recounts: recounts,
	}
	if plan := ledger.Plan; plan != nil {
		r.Spec, r.Fingerprint, r.Tasks, r.Problem = new(plan.Spec()), plan.Fingerprint(), plan.Tasks(), plan.Spec().String()
		r.Comparison = report.Compare(r.Spec.Problem, audit.Total)
	}
	if r.OK {
		r.Count = audit.Total.String()
		for _, sum := range audit.PassSums {
			r.PassTotals = append(r.PassTotals, new(big.Int).Quo(sum, big.NewInt(ledger.Plan.Divisor())).String())
		}
	}
	return r
}

func (r auditReport) howChosen() string {
	drawn, named := fmt.Sprintf("drawn with seed %d", r.Seed), "named: "+strings.Trim(fmt.Sprint(r.recounts.named), "[]")
	switch {
	case len(r.recounts.named) == 0:
		return drawn
	case r.recounts.drawn == 0:
		return named
	}
	return drawn + " or " + named
}

// text is the report for people, fit to be printed as it is.
func (r auditReport) text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Audit by nqueens %s\n\n", buildinfo.String())
	table := newTable(&out)
	line := func(label, format string, args ...any) { fmt.Fprintf(table, label+"\t"+format+"\n", args...) }
	for _, file := range r.Files {
		line("File", "%s, SHA-256 %s", wording.Printable(file.Name), file.SHA256)
	}
	if r.Spec != nil {
		line("Problem", "%s", r.Problem)
		line("Plan", "%s method, version %d, %s, fingerprint %s", r.Method, r.Version, wording.Quantity(r.Tasks, "task"), r.Fingerprint)
	}
	for _, finding := range r.Findings {
		line("FAULT", "%s", wording.Printable(finding.String()))
	}
	if r.OK {
		r.describeEvidence(line)
	} else {
		line("Sample", "Recounted %s, %s.", wording.Quantity(r.Recounted, "task"), r.howChosen())
		line("Total", "none")
	}
	_ = table.Flush() // a Builder never fails
	return out.String()
}

func (r auditReport) describeEvidence(line func(label, format string, args ...any)) {
	line("Coverage", "The files cover every task; %d have a checksum, and each matches.", r.TasksChecksummed)
	if r.Repeats > 0 {
		line("", "Left out %s.", wording.Quantity(r.Repeats, "exact repeat"))
	}
	line("Total", "%s", r.Count)
	if r.DoubleCheck {
		line("First pass", "%s", r.PassTotals[0])
		line("Second pass", "%s", r.PassTotals[1])
		line("", "Both passes of the double check agree.")
	}
	if r.Made() {
		line("", "The result %s.", r.Finding())
	}
	label := "Free checks"
	for _, check := range r.Checks {
		line(label, "%s, %s: %s.", check.Name, strings.ReplaceAll(string(check.Outcome), "-", " "), check.Reason)
		label = ""
	}
	line("Confirmed", "%s were counted twice or more: %d on another host, %d only with another kernel.",
		formatProgress(r.TasksConfirmed, r.Tasks), r.ByAnotherHost, r.TasksConfirmed-r.ByAnotherHost)
	line("Disputes", "%d settled, none open.", r.DisputesSettled)
	if r.Recounted == 0 {
		line("Sample", "This audit recounted no task, so it would catch no wrong one that the checks above miss.")
	} else {
		line("Sample", "Recounted %s; all agree. They were %s, and solved with the %s kernel.", wording.Quantity(r.Recounted, "task"), r.howChosen(), r.recounts.kernel)
	}
	if r.FewestCaught > 0 {
		line("", "Had %.3g%% of the tasks (%d) or more been wrong, such a sample would have caught one at least 95 times in 100.",
			100*float64(r.FewestCaught)/float64(r.Tasks), r.FewestCaught)
	}
	r.describeTime(line)
}

func (r auditReport) describeTime(line func(label, format string, args ...any)) {
	onProcessors := func(e export.Effort) (int64, float64) { return e.Counts - e.OnCards, e.CPUSeconds - e.CardSeconds }
	onCards := func(e export.Effort) (int64, float64) { return e.OnCards, e.CardSeconds }
	for _, by := range []struct {
		label   string
		efforts []export.Effort
		part    func(export.Effort) (counts int64, seconds float64)
	}{
		{"CPU time by kernel", r.Kernels, onProcessors}, {"CPU time by host", r.Hosts, onProcessors},
		{"Card time by model", r.Cards, onCards}, {"Card time by host", r.Hosts, onCards},
	} {
		for _, effort := range by.efforts {
			if counts, seconds := by.part(effort); counts > 0 {
				line(by.label, "%s: %s in %s", cmp.Or(wording.Printable(effort.Name), "not named"), wording.Seconds(seconds), wording.Quantity(counts, "count"))
				by.label = ""
			}
		}
	}
}
