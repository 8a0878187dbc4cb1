//go:build unix

package clustertest

import (
	"net/url"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func TestWrongURLOrPasswordIsOneClearLine(t *testing.T) {
	takeTurn(t)
	const secret = "hunter2"
	c := newCluster(t)
	edit := func(address string, change func(*url.URL)) string {
		parsed, err := url.Parse(address)
		must(t, err)
		change(parsed)
		return parsed.String()
	}
	wrongPassword := func(u *url.URL) { u.User = url.UserPassword(u.User.Username(), secret) }
	closed := testserver.Address(t)
	closedPort := func(u *url.URL) { u.Host = closed }
	must(t, c.keys.Do(t.Context(), "ACL", "SETUSER", "limited", "on", ">"+secret, "+@connection").Err())

	for _, test := range []struct{ name, flag, url, want string }{
		{"Postgres password", "--db", edit(c.database, wrongPassword), "password authentication failed"},
		{"Postgres port", "--db", edit(c.database, closedPort), "refused"},
		{"no such database", "--db", edit(c.database, func(u *url.URL) { u.Path = "/absent" }), "does not exist"},
		{"Postgres without TLS", "--db", edit(c.database, func(u *url.URL) { u.RawQuery = "sslmode=require" }), "TLS"},
		{"Postgres option", "--db", edit(c.database, func(u *url.URL) { u.RawQuery = "sslmode=maybe" }), "bad Postgres URL"},
		{"unescaped Postgres password", "--db", "postgres://me:1/" + secret + "@" + closed + "/db", "percent-encode"},
		{"Redis for Postgres", "--db", c.redis.URL, "needs Postgres"},
		{"Redis password", "--redis", edit(c.redis.URL, wrongPassword), "WRONGPASS"},
		{"no Redis password", "--redis", edit(c.redis.URL, func(u *url.URL) { u.User = nil }), "NOAUTH"},
		{"Redis user without rights", "--redis", edit(c.redis.URL, func(u *url.URL) { u.User = url.UserPassword("limited", secret) }), "NOPERM"},
		{"Redis port", "--redis", edit(c.redis.URL, closedPort), "refused"},
		{"Redis database", "--redis", edit(c.redis.URL, func(u *url.URL) { u.Path = "/99" }), "out of range"},
		{"unescaped Redis password", "--redis", "redis://me:1#" + secret + "@" + closed, "percent-encode"},
		{"Postgres for Redis", "--redis", c.database, "bad Redis URL"},
	} {
		for _, service := range []string{"scheduler", "worker"} {
			p := c.start(service+" with "+test.name, service, test.flag, test.url)
			p.awaitExit()
			said := p.log()
			if p.exitCode == 0 || strings.Count(said, "\n") != 1 || !strings.Contains(said, test.want) || strings.Contains(said, secret) {
				t.Errorf("%s: exit code %d; want one line with %q and no password, got %q", p.name, p.exitCode, test.want, said)
			}
		}
	}
}
