package main

import "testing"

func TestListenAddresses(t *testing.T) {
	for text, want := range map[string]listenAddress{
		"9090": "127.0.0.1:9090", " localhost:9090 ": "localhost:9090", ":9090": ":9090", "[::1]:0": "[::1]:0",
		"": "", "localhost": "", "localhost:": "", "http://localhost:9090": "", ":70000": "", ":-1": "",
	} {
		var got listenAddress
		if err := got.Set(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestRedisPasswordFromTheEnvironment(t *testing.T) {
	for address, want := range map[string]string{
		"redis://host:6379/0":     "redis://:a%2Fb%40@host:6379/0",
		" rediss://queens@host\n": "rediss://queens:a%2Fb%40@host",
		"redis://:own@host":       "redis://:own@host",
		"redis://:un/fit@host":    "redis://:un/fit@host",
	} {
		if got := withPassword(address, "a/b@"); got != want {
			t.Errorf("%q gave %q, want %q", address, got, want)
		}
	}
}
