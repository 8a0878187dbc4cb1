// Package must stops a test at an error from a step that is not under test.
package must

// Get returns the value, and panics if there is an error.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}

// Do panics if there is an error.
func Do(err error) {
	if err != nil {
		panic(err)
	}
}
