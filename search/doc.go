// Package search counts n-queens solutions exactly. It does no I/O.
//
// [Count] answers a [Problem] in one call, and [CountWithProgress] also says how far
// it has come. [Solutions] lists the solutions themselves.
//
// For longer work, [NewPlan] cuts a
// problem into numbered tasks, a [Solver] computes the subtotal of any task, and
// [Plan.Total] combines the subtotals. A task means the same work on every
// machine and with every kernel.
package search
