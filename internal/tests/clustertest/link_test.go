//go:build unix

package clustertest

import (
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// link carries TCP to one server, and can drop everything without a word.
type link struct {
	// era is odd while the link is down. A connection works only in the era that it was made in.
	era atomic.Int64
	url string
}

func newLink(t testing.TB, serverURL string) *link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	l := &link{url: withHost(t, serverURL, listener.Addr().String())}
	server := hostOf(t, serverURL)
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go l.carry(near, server)
		}
	}()
	return l
}

func (l *link) cut()  { l.era.Or(1) }
func (l *link) mend() { l.era.Add(l.era.Load() % 2) }

func (l *link) carry(near net.Conn, server string) {
	defer near.Close()
	era := l.era.Load()
	works := func() bool { return era%2 == 0 && l.era.Load() == era }
	if !works() {
		_, _ = io.Copy(io.Discard, near)
		return
	}
	far, err := net.Dial("tcp", server)
	if err != nil {
		return
	}
	defer far.Close()
	pump := func(to, from net.Conn) {
		buffer := make([]byte, 32<<10)
		for {
			n, err := from.Read(buffer)
			if works() {
				if _, writeErr := to.Write(buffer[:n]); err != nil || writeErr != nil {
					_ = to.Close()
				}
			}
			if err != nil {
				return
			}
		}
	}
	var pumps sync.WaitGroup
	pumps.Go(func() { pump(far, near) })
	pump(near, far)
	pumps.Wait()
}

func hostOf(t testing.TB, address string) string {
	parsed, err := url.Parse(address)
	must(t, err)
	return parsed.Host
}

func withHost(t testing.TB, address, host string) string {
	parsed, err := url.Parse(address)
	must(t, err)
	parsed.Host = host
	return parsed.String()
}
