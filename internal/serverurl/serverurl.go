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
	return strings.ToLower(scheme) + "://" + rest, nil
}
