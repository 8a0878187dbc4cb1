//go:build !linux

package memory

// Read finds no limits. It claims none of the machine's memory either: here large buffers grow
// on the heap, and take several times their size.
func Read() Limits { return Limits{} }
