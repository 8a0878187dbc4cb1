// Package speedtest holds the benchmarks of a count on one machine. They time the
// built program, as a user would run it.
package speedtest
