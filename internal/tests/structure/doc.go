// Package structure holds tests of the module as a whole: its import graph,
// and that it compiles on every system that gets a release.
package structure
