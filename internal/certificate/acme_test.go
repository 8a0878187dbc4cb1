package certificate

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"

	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

const domain = "count.example.test"

func listen(t *testing.T) net.Listener {
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// startResolver leads every name to loopback.
func startResolver(t *testing.T) (address string) {
	server := &dns.Server{Listener: listen(t), Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply := new(dns.Msg).SetReply(query)
		if question := query.Question[0]; question.Qtype == dns.TypeA {
			reply.Answer = append(reply.Answer, must.Get(dns.NewRR(question.Name+" A 127.0.0.1")))
		}
		_ = w.WriteMsg(reply)
	})}
	go func() { _ = server.ActivateAndServe() }()
	return server.Listener.Addr().String()
}

// pebble is Let's Encrypt's authority for tests.
type pebble struct {
	Authority
	server *httptest.Server
	roots  *x509.CertPool
}

// startPebble sends its challenges to a listener, in place of port 443.
func startPebble(t *testing.T, gateway net.Listener, lifetime time.Duration) pebble {
	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	quiet, store := log.New(io.Discard, "", 0), db.NewMemoryStore()
	issuer := ca.New(quiet, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {ValidityPeriod: uint64(lifetime.Seconds())}})
	validator := va.New(quiet, 0, gateway.Addr().(*net.TCPAddr).Port, false, startResolver(t), store)
	front := wfe.New(quiet, store, validator, issuer, []string{"pebble.test"}, false, false, 0, 0)
	p := pebble{server: httptest.NewTLSServer(front.Handler()), roots: x509.NewCertPool()}
	t.Cleanup(p.server.Close)
	p.Authority = Authority{must.Get(url.Parse(p.server.URL + wfe.DirectoryPath)), p.server.Client()}
	p.roots.AddCert(issuer.GetRootCert(0).Cert)
	return p
}

func serve(t *testing.T, k *Keeper, listener net.Listener) {
	server := &http.Server{Handler: http.NotFoundHandler(), TLSConfig: k.TLSConfig(), ErrorLog: log.New(io.Discard, "", 0)}
	t.Cleanup(func() { _ = server.Close() })
	go func() { _ = server.ServeTLS(listener, "", "") }()
}

// served is the certificate that a worker gets and believes, or nil.
func served(listener net.Listener, roots *x509.CertPool) *x509.Certificate {
	conn, err := tls.Dial("tcp", listener.Addr().String(), &tls.Config{ServerName: domain, RootCAs: roots})
	if err != nil {
		return nil
	}
	defer conn.Close()
	return conn.ConnectionState().PeerCertificates[0]
}

func TestACertificateIsIssuedAndOutlastsARestart(t *testing.T) {
	listener, dir := listen(t), t.TempDir()
	p := startPebble(t, listener, 90*24*time.Hour)
	k := must.Get(ForDomain(domain, p.Authority, dir))
	if serve(t, k, listener); served(listener, p.roots) != nil || k.Current().Name != domain || !k.Current().ExpiresAt.IsZero() {
		t.Errorf("before it has asked, it has %v", k.Current())
	}
	must.Do(k.refresh(slog.New(slog.DiscardHandler)))
	if got := served(listener, p.roots); got == nil || !got.NotAfter.Equal(k.Current().ExpiresAt) || k.Current().Name != domain {
		t.Fatalf("it says %v, and serves %v", k.Current(), got)
	}
	p.server.Close()
	restarted := must.Get(ForDomain(domain, p.Authority, dir))
	if must.Do(restarted.refresh(slog.New(slog.DiscardHandler))); restarted.Current() != k.Current() {
		t.Errorf("after a restart it has %v", restarted.Current())
	}
}

func TestACertificateIsRenewed(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for a certificate to age")
	}
	listener := listen(t)
	p := startPebble(t, listener, 12*time.Second)
	k := must.Get(ForDomain(domain, p.Authority, t.TempDir()))
	serve(t, k, listener)
	go k.Run(t.Context(), 50*time.Millisecond, nil)
	serials := map[string]bool{}
	testserver.Eventually(t, "a second certificate is served", func() bool {
		if got := served(listener, p.roots); got != nil {
			serials[got.SerialNumber.String()] = true
		}
		return len(serials) == 2
	})
}

func TestANameThatLeadsElsewhereIsExplained(t *testing.T) {
	elsewhere := listen(t)
	p := startPebble(t, elsewhere, time.Hour)
	must.Do(elsewhere.Close())
	if err := must.Get(ForDomain(domain, p.Authority, t.TempDir())).refresh(nil); err == nil || !strings.Contains(err.Error(), "port 443") {
		t.Errorf("it says %v", err)
	}
}

func TestDomainsAreReadAsTyped(t *testing.T) {
	for text, want := range map[string]string{
		" Count.Example.org. ": "count.example.org", "https://count.example.org/": "count.example.org", "zählen.example": "xn--zhlen-gra.example",
		"localhost": "", "192.0.2.1": "", "::1": "", "example.org:8443": "", "*.example.org": "", "a.org,b.org": "", "a..org": "", "http://a.org": "",
	} {
		if got, err := ParseDomain(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q is read as %q, %v", text, got, err)
		}
	}
}
