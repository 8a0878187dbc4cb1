// Package certificate keeps a gateway's TLS certificate current, from files or from an ACME authority.
package certificate

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/acme"

	"github.com/nqueens/nqueens/internal/logging"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/retry"
)

// Keeper holds the newest good certificate. No handshake waits for a file or an authority.
type Keeper struct {
	domain string // empty for files
	// newest is cheap while nothing has changed.
	newest func() (*tls.Certificate, error)
	// afterFailure spaces the calls of newest while it fails.
	afterFailure retry.Pauses
	// prove, if there is one, answers the authority's TLS-ALPN challenge.
	prove   func(*tls.ClientHelloInfo) (*tls.Certificate, error)
	current atomic.Pointer[tls.Certificate]
}

// TLSConfig serves whichever certificate is current.
func (k *Keeper) TLSConfig() *tls.Config {
	return &tls.Config{NextProtos: []string{"h2", "http/1.1", acme.ALPNProto}, GetCertificate: k.choose}
}

func (k *Keeper) choose(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	if k.prove != nil && slices.Equal(hello.SupportedProtos, []string{acme.ALPNProto}) {
		return k.prove(hello)
	}
	if current := k.current.Load(); current != nil {
		return current, nil
	}
	return nil, errors.New("there is no certificate yet")
}

// Current describes the certificate that is served now.
func (k *Keeper) Current() model.Certificate {
	current := k.current.Load()
	if current == nil {
		return model.Certificate{Name: k.domain}
	}
	names := slices.Clone(current.Leaf.DNSNames)
	for _, address := range current.Leaf.IPAddresses {
		names = append(names, address.String())
	}
	return model.Certificate{Name: append(names, current.Leaf.Subject.CommonName)[0], ExpiresAt: current.Leaf.NotAfter}
}

// Run looks for a newer certificate at an interval, until ctx ends. A request to an authority may outlast ctx by minutes.
func (k *Keeper) Run(ctx context.Context, interval time.Duration, log *slog.Logger) {
	log = logging.Throttled(log)
	for ctx.Err() == nil {
		_ = k.afterFailure.Do(ctx, func() error { return k.refresh(log) }, func(err error) bool { // only ctx ends this
			log.Warn("could not get a new certificate; trying again", "error", err)
			return true
		})
		select {
		case <-ctx.Done():
		case <-time.After(interval):
		}
	}
}

func (k *Keeper) refresh(log *slog.Logger) error {
	newest, err := k.newest()
	if err != nil {
		return err
	}
	last := k.current.Swap(newest)
	if last == nil || !bytes.Equal(last.Leaf.Raw, newest.Leaf.Raw) {
		log.Info("serving a new certificate", "name", k.Current().Name, "expires", newest.Leaf.NotAfter)
	}
	if time.Now().After(newest.Leaf.NotAfter) {
		log.Error("the certificate has expired, so workers cannot connect", "expired", newest.Leaf.NotAfter)
	}
	return nil
}
