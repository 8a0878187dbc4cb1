package main

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/certificate"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/wording"
)

// domainAddress is where an authority looks for the gateway.
const domainAddress = ":443"

// certificateFlags say how a gateway comes by its certificate. An empty value is as good as none.
type certificateFlags struct{ domain, authority, dir, cert, key string }

func (f *certificateFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.domain, "domain", "", "serve the gateway on port 443 under this public `NAME`, and get and renew its certificate; this accepts the authority's terms")
	flags.StringVar(&f.authority, "acme-directory", certificate.LetsEncrypt, "with --domain, the `URL` of the authority's ACME directory")
	flags.StringVar(&f.cert, "tls-cert", "", "serve the gateway over HTTPS, with the certificate chain in this PEM `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the PEM `FILE` with that certificate's private key")
}

func (f *certificateFlags) hasDomain() bool { return strings.TrimSpace(f.domain) != "" }

// args passes the flags on to a gateway.
func (f *certificateFlags) args() []string {
	return []string{"--domain", f.domain, "--acme-directory", f.authority, "--certificates", f.dir, "--tls-cert", f.cert, "--tls-key", f.key}
}

// check finds what is wrong with the flags, and writes nothing.
func (f *certificateFlags) check() (err error) {
	if f.hasDomain() {
		_, _, err = f.parseDomain()
	} else {
		_, err = f.load()
	}
	return err
}

// load gives nil if there is to be no TLS. It asks nothing of an authority yet.
func (f *certificateFlags) load() (*certificate.Keeper, error) {
	switch {
	case f.hasDomain():
		return f.loadForDomain()
	case f.cert == "" && f.key == "":
		return nil, nil
	case f.cert == "" || f.key == "":
		return nil, usageErrorf("--tls-cert and --tls-key go together")
	}
	keeper, err := certificate.FromFiles(expandHome(f.cert), expandHome(f.key))
	if err != nil {
		return nil, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
	}
	return keeper, nil
}

func (f *certificateFlags) loadForDomain() (*certificate.Keeper, error) {
	domain, authority, err := f.parseDomain()
	if err != nil {
		return nil, err
	}
	keeper, err := certificate.ForDomain(domain, authority, expandHome(f.dir))
	if err != nil {
		return nil, fmt.Errorf("cannot keep certificates in %s: %w", f.dir, err)
	}
	return keeper, nil
}

func (f *certificateFlags) parseDomain() (domain string, authority certificate.Authority, err error) {
	if f.cert != "" || f.key != "" {
		return "", authority, usageErrorf("use either --domain, which gets its own certificate, or --tls-cert and --tls-key")
	}
	if domain, err = certificate.ParseDomain(f.domain); err != nil {
		return "", authority, usageErrorf("--domain: %w", err)
	}
	directory, err := url.Parse(cmp.Or(strings.TrimSpace(f.authority), certificate.LetsEncrypt))
	if err != nil || directory.Scheme != "https" || directory.Hostname() == "" || directory.User != nil {
		return "", authority, usageErrorf("--acme-directory must be an https:// URL with no password, such as %s", certificate.LetsEncrypt)
	}
	return domain, certificate.Authority{Directory: directory}, nil
}

func describeCertificate(c model.Certificate) string {
	name, when := wording.Printable(c.Name), c.ExpiresAt.Format(model.MinuteLayout)
	switch left := time.Until(c.ExpiresAt); {
	case c.ExpiresAt.IsZero():
		return name + " has NONE YET, so workers cannot connect; see the gateway's log"
	case left <= 0:
		return fmt.Sprintf("%s EXPIRED on %s, so workers cannot connect", name, when)
	default:
		return fmt.Sprintf("%s expires on %s, in %s", name, when, wording.Seconds(left.Seconds()))
	}
}
