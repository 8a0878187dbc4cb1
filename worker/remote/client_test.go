package remote

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/token"
)

func TestAddressesAreReadAsTyped(t *testing.T) {
	for text, want := range map[string]string{
		"count.example.org":                 "https://count.example.org",
		" HTTPS://Count.Example.org:8443/ ": "https://count.example.org:8443/",
		"count.example.org:8443/queens":     "https://count.example.org:8443/queens",
		"http://LOCALHOST:1":                "http://localhost:1",
		"http://[::1]:1":                    "http://[::1]:1",
		"http://127.0.0.2":                  "http://127.0.0.2",
	} {
		if got, err := ParseURL(text, false); err != nil || got.String() != want {
			t.Errorf("%q is read as %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"http://count.example.org", "http://localhost.example.org", "http://127.0.0.1.example.org", "HTTP://192.0.2.1"} {
		_, refused := ParseURL(text, false)
		if _, allowed := ParseURL(text, true); !errors.Is(refused, ErrClearText) || allowed != nil {
			t.Errorf("%q gives %v, and when allowed %v", text, refused, allowed)
		}
	}
	for _, text := range []string{"", "ftp://s3cret", "https://a:s3cret@example.org", "https://example.org?token=s3cret", "NQ_s3cret", "https://s3cret :1"} {
		if _, err := ParseURL(text, true); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestWhatIsNotAGatewayIsNeitherFollowedNorBelieved(t *testing.T) {
	var followed atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { followed.Store(true) }))
	defer elsewhere.Close()
	for name, handler := range map[string]http.HandlerFunc{
		"a redirect":        http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
		"a proxy's refusal": func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "log in", http.StatusUnauthorized) },
		"a login page":      func(w http.ResponseWriter, _ *http.Request) { must.Get(w.Write([]byte("<html>"))) },
		"other JSON":        func(w http.ResponseWriter, _ *http.Request) { must.Get(w.Write([]byte("{}"))) },
	} {
		server := httptest.NewServer(handler)
		s := &Source{client: NewClient(must.Get(ParseURL(server.URL, false)), token.New(token.NewID()))}
		if err := s.send(t.Context(), []wire.Answer{{Count: "1"}}); err == nil || isFinal(err) || followed.Load() {
			t.Errorf("%s gives %v", name, err)
		}
		server.Close()
	}
}
