package certificate

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func selfSigned(expiry time.Time) (cert, key []byte) {
	public, private, err := ed25519.GenerateKey(nil)
	must.Do(err)
	template := &x509.Certificate{DNSNames: []string{domain}, NotAfter: expiry}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must.Get(x509.CreateCertificate(rand.Reader, template, template, public, private))}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must.Get(x509.MarshalPKCS8PrivateKey(private))})
}

func TestFilesAreReadAgainOnceTheyMatch(t *testing.T) {
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	soon := time.Now().Add(time.Hour).Truncate(time.Second)
	oldCert, oldKey := selfSigned(soon)
	newCert, newKey := selfSigned(soon.Add(time.Hour))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(append(oldCert, newCert...))
	must.Do(os.WriteFile(certFile, oldCert, 0o600))
	must.Do(os.WriteFile(keyFile, oldKey, 0o600))
	k, listener := must.Get(FromFiles(certFile, keyFile)), listen(t)
	serve(t, k, listener)

	must.Do(os.WriteFile(certFile, newCert, 0o600))
	if k.refresh(nil) == nil || !served(listener, roots).NotAfter.Equal(soon) {
		t.Errorf("halfway through a renewal it has %v", k.Current())
	}
	go k.Run(t.Context(), time.Millisecond, nil)
	must.Do(os.WriteFile(keyFile, newKey, 0o600))
	testserver.Eventually(t, "the new one is served", func() bool { return served(listener, roots).NotAfter.After(soon) })
}
