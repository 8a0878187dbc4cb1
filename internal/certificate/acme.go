package certificate

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/net/idna"

	"github.com/nqueens/nqueens/internal/durable"
	"github.com/nqueens/nqueens/internal/retry"
)

// LetsEncrypt is the directory of the usual authority.
const LetsEncrypt = acme.LetsEncryptURL

// ParseDomain reads a public name, which may have been pasted as an address.
func ParseDomain(text string) (string, error) {
	name := strings.TrimRight(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "https://"), "./")
	name, err := idna.New(idna.MapForLookup(), idna.VerifyDNSLength(true)).ToASCII(name)
	if _, notAnAddress := netip.ParseAddr(name); err != nil || notAnAddress == nil || !strings.Contains(name, ".") {
		return "", errors.New("it must be one public name such as count.example.org, with no port, and not an IP address")
	}
	return name, nil
}

// Authority issues certificates by ACME.
type Authority struct {
	Directory *url.URL
	Client    *http.Client // by default the usual one
}

// ForDomain keeps a certificate that an authority issues and renews, and accepts that authority's terms.
// It stores the certificate and the account's key under dir.
func ForDomain(domain string, authority Authority, dir string) (*Keeper, error) {
	// One authority's certificate, such as a trial's, must not stand in for another's.
	dir = filepath.Join(dir, authority.Directory.Hostname())
	// The library ignores a failure to store, and each start would then use up one of the few certificates that a name may have.
	probe := filepath.Join(dir, "probe")
	if err := cmp.Or(os.MkdirAll(dir, 0o700), durable.WriteFile(probe, nil), os.RemoveAll(probe)); err != nil {
		return nil, err
	}
	manager := &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(domain), Cache: autocert.DirCache(dir),
		Client: &acme.Client{DirectoryURL: authority.Directory.String(), HTTPClient: authority.Client},
	}
	// The library would get an RSA certificate for a client that named no ECDSA suite.
	hello := &tls.ClientHelloInfo{ServerName: domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}}
	return &Keeper{
		domain: domain, prove: manager.GetCertificate,
		// Let's Encrypt allows a name five failures an hour.
		afterFailure: retry.Pauses{First: 2 * time.Minute, Longest: 20 * time.Minute},
		newest: func() (*tls.Certificate, error) {
			issued, err := manager.GetCertificate(hello)
			if err != nil {
				err = fmt.Errorf("%s must resolve to this machine, its port 443 must lead to this gateway, and %s must be within reach: %w",
					domain, authority.Directory.Host, err)
			}
			return issued, err
		},
	}, nil
}
