// Package serverurl checks the URL of a database or a queue before a driver sees it.
package serverurl

import (
	"errors"
	"strings"
)

// Clean trims a URL and puts its scheme in lower case. It refuses one whose
// password is not escaped, since a driver would take a piece of the password
// for the host or the path, and print it. Its errors never quote the URL.
func Clean(url string) (string, error) {
	scheme, rest, found := strings.Cut(strings.TrimSpace(url), "://")
	if !found {
		return "", errors.New("it must start with a scheme and ://")
	}
	if at := strings.LastIndex(rest, "@"); at >= 0 && strings.ContainsAny(rest[:at], "/?#@") {
		return "", errors.New("percent-encode any / ? # or @ in the user name, password and options (%2F %3F %23 %40)")
	}
	if hasStrayPassword(rest[strings.LastIndex(rest, "@")+1:]) {
		return "", errors.New("write the password as user:password@ before the host")
	}
	return strings.ToLower(scheme) + "://" + rest, nil
}

// hasStrayPassword reports whether password= stands in the host, the path or the value of another option.
func hasStrayPassword(address string) bool {
	const key = "password="
	place, options, _ := strings.Cut(strings.ToLower(address), "?")
	for option := range strings.SplitSeq(options, "&") {
		if _, value, _ := strings.Cut(option, "="); strings.Contains(value, key) {
			return true
		}
	}
	return strings.Contains(place, key)
}
