// Package clustertest breaks real clusters in the middle of a run, and measures
// them at scale: the built program, on Redis and Postgres servers of its own.
package clustertest
