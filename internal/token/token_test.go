package token

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
)

func TestATokenIsReadAsPasted(t *testing.T) {
	id := NewID()
	secret := New(id)
	text := secret.Reveal()
	for _, pasted := range []string{text, " " + text + "\r\n", strings.ToLower(text), `"` + text + `"`} {
		if read, err := Parse(pasted); err != nil || !read.Matches(secret.Hash()) || read.ID() != id {
			t.Errorf("%q is read as another token: %v", pasted, err)
		}
	}
	for _, wrong := range []string{"", text[1:], text[:len(text)-1], text + "A", text + " " + text} {
		if _, err := Parse(wrong); err == nil || strings.Contains(err.Error(), id) {
			t.Errorf("%q gives %v", wrong, err)
		}
	}
	if New(id).Matches(secret.Hash()) || secret.Matches("") {
		t.Error("a token matches a hash that is not its own")
	}
}

func TestATokenDoesNotPrint(t *testing.T) {
	secret := New(NewID())
	var said strings.Builder
	fmt.Fprintf(&said, "%v %s %+v", secret, secret, secret)
	slog.New(slog.NewJSONHandler(&said, nil)).Info("joined", "token", secret)
	if strings.Contains(said.String(), secret.ID()) {
		t.Error(said.String())
	}
}
