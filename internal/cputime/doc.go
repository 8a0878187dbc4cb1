// Package cputime measures work in a way that other load on the machine does not
// stretch. A goroutine must be locked to its thread between two readings.
package cputime
