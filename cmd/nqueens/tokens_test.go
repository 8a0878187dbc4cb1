package main

import (
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/report"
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
