package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/token"
	"github.com/nqueens/nqueens/worker"
)

func serve(t *testing.T, handler http.HandlerFunc) *url.URL {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return must.Get(url.Parse(server.URL))
}

func newSource(t *testing.T, address, proxy *url.URL, log *slog.Logger) *Source {
	client := newClient(address, token.New(token.NewID()), http.ProxyURL(proxy))
	return must.Get(NewSource(client, must.Get(worker.New(t.Context(), worker.Config{Threads: 1, Log: log})), t.TempDir()))
}

func TestANewWorkerWaitsOutAProxysErrors(t *testing.T) {
	statuses := []int{http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusTooManyRequests, http.StatusOK}
	var log strings.Builder
	s := newSource(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(statuses[0])
		statuses = statuses[1:]
		fmt.Fprint(w, `{"name":"ada"}`)
	}), nil, slog.New(slog.NewTextHandler(&log, nil)))
	must.Do(s.Beat(t.Context(), worker.Pulse{}))
	if s.stopErrands(); len(statuses) > 0 || !strings.Contains(log.String(), "502 Bad Gateway, as a proxy does") {
		t.Errorf("it logged %s", &log)
	}
}

func TestARedirectOrAForwardProxyIsNamed(t *testing.T) {
	refusing := func(status int) *url.URL {
		proxy := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		proxy.User = url.UserPassword("ada", "s3cret")
		return proxy
	}
	moved := func(status int) *url.URL {
		return serve(t, http.RedirectHandler("https://ada:s3cret@new.test/queens"+wire.BeatPath+"?s3cret", status).ServeHTTP)
	}
	far, strict := &url.URL{Scheme: "https", Host: "far.test:8443"}, refusing(http.StatusForbidden)
	for _, c := range []struct {
		address, proxy *url.URL
		says           string
	}{
		{moved(http.StatusMovedPermanently), nil, "points to https://new.test/queens;"},
		{moved(http.StatusPermanentRedirect), nil, "points to https://new.test/queens;"},
		{far, strict, strict.Host + "): the proxy refused, with 403 Forbidden; many proxies allow only port 443"},
		{far, refusing(http.StatusProxyAuthRequired), "a password in HTTPS_PROXY"},
		{&url.URL{Scheme: "http", Host: "far.test"}, strict, strict.Host + ") answered 403"},
	} {
		err := newSource(t, c.address, c.proxy, nil).Beat(t.Context(), worker.Pulse{})
		if err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("want %q, got %v", c.says, err)
		}
	}
}

func TestPiledUpAnswersPassALimitOnceEachAndStayOnDiskUntilThen(t *testing.T) {
	hangUp := func(w http.ResponseWriter, lingerSeconds int) {
		link, _, err := http.NewResponseController(w).Hijack()
		must.Do(errors.Join(err, link.(*net.TCPConn).SetLinger(lingerSeconds), link.Close()))
	}
	for name, refuse := range map[string]func(http.ResponseWriter){
		"413":   func(w http.ResponseWriter) { w.WriteHeader(http.StatusRequestEntityTooLarge) },
		"close": func(w http.ResponseWriter) { hangUp(w, -1) },
		"reset": func(w http.ResponseWriter) { hangUp(w, 0) },
	} {
		t.Run(name, func(t *testing.T) { testPiledUpAnswers(t, refuse) })
	}
}

func TestAnOutageLeavesThePortionWhole(t *testing.T) {
	p := portion{most: 1000}
	for p.adapt(p.size(), 5000, io.EOF) {
		if p.size() > 500 {
			t.Fatalf("it tries again with %d", p.size())
		}
	}
	if p.size() != p.most {
		t.Errorf("it is left at %d", p.size())
	}
}

func testPiledUpAnswers(t *testing.T, refuse func(http.ResponseWriter)) {
	const parcels, each, outageAt = 3, 300, 400
	delivered, away := map[string]int{}, true
	s := newSource(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		var request wire.Answers
		switch must.Do(json.NewDecoder(r.Body).Decode(&request)); {
		case r.ContentLength > 16<<10:
			refuse(w)
		case away && len(delivered) >= outageAt:
			w.WriteHeader(http.StatusBadGateway)
		default:
			for _, answer := range request.Answers {
				delivered[answer.Ticket]++
			}
			must.Do(json.NewEncoder(w).Encode(wire.AnswersReply{Results: make([]wire.Result, len(request.Answers))}))
		}
	}), nil, nil)
	for p := range parcels {
		answers := make([]wire.Answer, each)
		for i := range answers {
			answers[i].Ticket = fmt.Sprintf("%0100d", p*each+i)
		}
		s.post(must.Get(s.outbox.put(answers)))
	}
	onDisk := func() int { return len(must.Get(s.outbox.olderThan(0))) }
	if err := s.flush(t.Context()); err == nil || onDisk() != parcels-1 {
		t.Errorf("in the outage: %v, with %d files", err, onDisk())
	}
	away = false
	if err := s.flush(t.Context()); err != nil || onDisk() != 0 || len(delivered) != parcels*each {
		t.Errorf("after it: %v, with %d files and %d answers delivered", err, onDisk(), len(delivered))
	}
	for ticket, times := range delivered {
		if times != 1 {
			t.Fatalf("%s came %d times", ticket, times)
		}
	}
}
