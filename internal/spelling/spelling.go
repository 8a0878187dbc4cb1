// Package spelling matches names as people type them.
package spelling

import (
	"strings"
	"unicode"
)

// Same reports whether a text is a name, whatever its case and separators.
func Same(text, name string) bool { return fold(text) == fold(name) }

// SameSequence reports whether a text is an OEIS number, as a170 and 170 are A000170.
func SameSequence(text, number string) bool {
	return strings.TrimLeft(fold(text), "a0") == strings.TrimLeft(fold(number), "a0")
}

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}
