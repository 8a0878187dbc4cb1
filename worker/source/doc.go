// Package source holds the places that a worker can get jobs from: one local run, a
// cluster's queue, and a sample to verify. Each is a worker.Source.
//
// A local count claims jobs straight from the database, a little ahead of its threads, and shares
// the run with any other process that counts it. The claims of a killed process are freed at once
// if it ran on this machine, and otherwise when its heartbeat expires.
//
// When the database is away, busy or full, a Source keeps its finished subtotals and tries again.
// A cluster's does so without limit. A local count gives up in the end, or at once if the file is damaged.
package source
