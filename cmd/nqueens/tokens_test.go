package main

import (
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/token"
)

func TestTokensAreMadeListedAndRevoked(t *testing.T) {
	c := newServers(t)
	warns := func(flags string) bool {
		_, stderr, _ := c.run("submit 8" + flags)
		return strings.Contains(stderr, "counted again by another host")
	}
	c.prints("tokens list --json", "[]")
	if warns("") {
		t.Error("submit warns with no token about")
	}
	stdout, stderr, _ := c.run("tokens create ada")
	if secret, err := token.Parse(stdout); err != nil || stdout != secret.Reveal()+"\n" || stderr != "" {
		t.Fatalf("printed %q and %q", stdout, stderr)
	}
	if !warns("") || warns(" --double-check") {
		t.Error("submit does not warn of just the unchecked run")
	}
	c.ok("count 6 --host desk")
	c.fails("tokens create Ada", exitFailure, `"ada" already`)
	c.fails("tokens create desk", exitFailure, "name of a host")
	c.fails("tokens create a/b", exitFailure, "cannot have a /")
	c.fails("tokens own grace", exitFailure, "no token named")
	c.fails("tokens revoke grace", exitFailure, "no token named")
	c.ok("tokens revoke ADA")
	tokens, listed := decodeOutput[[]report.Token](c, "tokens list --json"), c.ok("tokens list")
	if len(tokens) != 1 || tokens[0].State != report.TokenRevoked || !strings.Contains(listed, "revoked") || strings.Contains(listed, "NQ_") || warns("") {
		t.Errorf("after revoking: %+v\n%s", tokens, listed)
	}
}

func TestAWorkerChecksItsTokenAndAddressBeforeSendingAnything(t *testing.T) {
	good := token.New(token.NewID()).Reveal()
	for _, c := range []struct{ token, flags, cause string }{
		{"", "--gateway 127.0.0.1:1", "NQUEENS_TOKEN"},
		{good[:30], "--gateway 127.0.0.1:1", "not valid"},
		{good, "--gateway http://gateway.invalid", "--allow-http"},
		{good, "--gateway " + good, "goes in NQUEENS_TOKEN"},
		{good, "--gateway 127.0.0.1:1 --heartbeat 1m", "at most 15s"},
		{good, "", "needs --gateway"},
	} {
		t.Setenv("NQUEENS_TOKEN", c.token)
		var stdout, stderr strings.Builder
		code := execute(t.Context(), strings.Fields("worker "+c.flags), &stdout, &stderr)
		if said := stderr.String(); code != exitUsage || !strings.Contains(said, c.cause) || strings.Contains(said, good[:20]) {
			t.Errorf("%s exits with %d: %s", c.flags, code, said)
		}
	}
}

func TestLifetimesAreReadAsTyped(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"30d": 30 * day, " 30 Days ": 30 * day, "2w": 14 * day, "1.5h": 90 * time.Minute, "1h30m": 90 * time.Minute, "1 day, 12 hours": 36 * time.Hour,
		"6mo": 180 * day, "1y": year, "10 mins": 10 * time.Minute,
		"": 0, "30": 0, "3m": 0, "-1d": 0, "0d": 0, "1,5d": 0, "500ms": 0, "1d 2": 0, "2 fortnights": 0, "9999999999y": 0,
	} {
		var got lifetime
		if err := got.Set(text); time.Duration(got) != want || (err == nil) != (want > 0) {
			t.Errorf("%q is read as %v, %v", text, time.Duration(got), err)
		}
	}
	if got := lifetime(day); got.Set("Never") != nil || got != 0 {
		t.Errorf("never is read as %v", time.Duration(got))
	}
}

func TestATokenExpiresAndIsCreatedAgain(t *testing.T) {
	c, address := newServers(t), testserver.Address(t)
	only := func() report.Token { return decodeOutput[[]report.Token](c, "tokens list --json")[0] }
	t.Setenv("NQUEENS_TOKEN", c.ok("tokens create rented --own --expires 1s"))
	c.serve("gateway --listen " + address)
	testserver.Eventually(t, "it has expired", func() bool { return only().State == report.TokenExpired })
	var said strings.Builder
	code := execute(t.Context(), []string{"worker", "--threads=1", "--gateway", "http://" + address, "--outbox", t.TempDir()}, &said, &said)
	if code != exitFailure || !strings.Contains(said.String(), `"rented" expired on`) {
		t.Errorf("its worker exits with %d: %s", code, &said)
	}
	c.fails("tokens create rented", exitFailure, "add --own")
	c.ok("tokens create rented --own --expires 30d")
	again := only()
	if again.State != report.TokenActive || again.ExpiresAt.Sub(again.CreatedAt) != 30*day || !strings.Contains(c.ok("tokens list"), again.ExpiresAt.Format(time.DateOnly)) {
		t.Errorf("it is now %+v", again)
	}
	c.fails("tokens create rented --own", exitFailure, "already")
}
