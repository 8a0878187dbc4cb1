package search

import "testing"

// BenchmarkWholeTasks solves the first tasks of Q(28), which are a random sample of
// its plan, and projects the whole from them.
func BenchmarkWholeTasks(b *testing.B) {
	plan, solver := newPlan(b, Spec{Problem: Problem{N: 28}}), newSolver(b, Auto)
	var task int64
	var sum float64
	for b.Loop() {
		subtotal, err := solver.Solve(b.Context(), plan, task)
		if err != nil {
			b.Fatal(err)
		}
		rounded, _ := subtotal.Float64()
		sum += rounded
		task++
	}
	scale := float64(plan.Tasks()) / float64(task)
	b.ReportMetric(b.Elapsed().Hours()/24*scale, "core-days")
	b.ReportMetric(sum*scale/1e18, "1e18-solutions")
}
