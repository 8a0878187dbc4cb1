package certificate

import (
	"crypto/tls"
	"time"

	"github.com/nqueens/nqueens/internal/retry"
)

// FromFiles keeps the certificate in two PEM files. While they do not match, as in the middle of a renewal, the last good one stays.
func FromFiles(certFile, keyFile string) (*Keeper, error) {
	k := &Keeper{afterFailure: retry.Pauses{First: 100 * time.Millisecond, Longest: 5 * time.Second}}
	k.newest = func() (*tls.Certificate, error) {
		pair, err := tls.LoadX509KeyPair(certFile, keyFile)
		return &pair, err
	}
	first, err := k.newest()
	if err != nil {
		return nil, err
	}
	k.current.Store(first)
	return k, nil
}
