package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func TestCertificateFlagsAreCheckedFirst(t *testing.T) {
	t.Parallel()
	c := newLaptop(t)
	for flags, cause := range map[string]string{
		"--domain localhost":                           "one public name",
		"--domain a.test --tls-cert x":                 "either --domain",
		"--domain a.test --acme-directory http://x/ab": "https://",
		"--domain= --tls-cert x":                       "go together",
		"--domain=":                                    "needs Postgres",
	} {
		c.fails("gateway "+flags, exitUsage, cause)
	}
}

func TestACertificatesExpiryIsInStatusAndTheMetrics(t *testing.T) {
	c, address, dir := newServers(t), testserver.Address(t), t.TempDir()
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	pair, expiry := lender.TLS.Certificates[0], lender.Certificate().NotAfter
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must.Get(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))})...)
	file := filepath.Join(dir, "both.pem")
	must.Do(os.WriteFile(file, both, 0o600))
	c.ok("submit 8")
	stop := c.serve(fmt.Sprintf("gateway --listen %s --tls-cert %s --tls-key %[2]s", address, file))
	testserver.Eventually(t, "status names it", func() bool {
		return strings.Contains(c.ok("status 1"), "example.com expires on "+expiry.Format(model.MinuteLayout))
	})
	response, err := lender.Client().Get("https://" + address + "/metrics")
	must.Do(err)
	defer response.Body.Close()
	want := fmt.Sprint("nqueens_gateway_certificate_expiry_timestamp_seconds ", float64(expiry.Unix()))
	if metrics := string(must.Get(io.ReadAll(response.Body))); !strings.Contains(metrics, want) {
		t.Errorf("the metrics lack %s:\n%s", want, metrics)
	}
	stop()
	c.awaitStatus("1", "it has gone with its gateway", func(s report.Status) bool { return len(s.Certificates) == 0 })

	for want, expiry := range map[string]time.Time{"NONE YET": {}, "EXPIRED on 2001-09-09": time.Unix(1e9, 0).UTC()} {
		if said := describeCertificate(model.Certificate{Name: "a.test", ExpiresAt: expiry}); !strings.Contains(said, want) {
			t.Errorf("status says %s", said)
		}
	}
}
