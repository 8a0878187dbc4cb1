// Package remote is a worker's side of the gateway: a worker.Source over HTTP.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/token"
)

// callLimit covers the gateway's longest wait for a job, and a slow link.
const callLimit = 2*wire.LongestHeartbeat + time.Minute

// ErrClearText means that a URL would have the token sent unencrypted beyond this machine.
var ErrClearText = errors.New("over http:// the token would cross the network in the clear")

// ParseURL reads a gateway's address, which is https unless it says otherwise. Its errors never quote the text.
func ParseURL(text string, allowClearText bool) (*url.URL, error) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http":
		return nil, errors.New("write the gateway's address as https://host or https://host:port")
	case address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return nil, errors.New("the gateway's address takes no user, password or query; the token goes in NQUEENS_TOKEN")
	case strings.Contains(strings.ToUpper(text), "NQ_"):
		return nil, errors.New("that looks like a token, which goes in NQUEENS_TOKEN")
	case address.Scheme == "http" && !allowClearText && !isLoopback(address.Hostname()):
		return nil, ErrClearText
	}
	address.Host = strings.ToLower(address.Host) // or a proxy would be used for LOCALHOST
	return address, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Client makes single requests to a gateway. It is safe for concurrent use.
type Client struct {
	address *url.URL
	secret  token.Secret
	http    *http.Client
	proxy   func(*http.Request) (*url.URL, error)
}

// NewClient uses the proxies and the certificate authorities that the environment names.
func NewClient(address *url.URL, secret token.Secret) *Client {
	return newClient(address, secret, http.ProxyFromEnvironment)
}

func newClient(address *url.URL, secret token.Secret, proxy func(*http.Request) (*url.URL, error)) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = proxy
	transport.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, request *http.Request, response *http.Response) error {
		return explainTunnel(request, response)
	}
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, wire.MostThreads
	// All requests share an HTTP/2 connection, which must not outlive its link.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: wire.LongestHeartbeat}
	return &Client{address, secret, &http.Client{
		Transport: transport, Timeout: callLimit,
		// A redirect could lead the token anywhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}, proxy}
}

// route names the gateway and any forward proxy on the way, without its password.
func (c *Client) route() string {
	if proxy, _ := c.proxy(&http.Request{URL: c.address}); proxy != nil {
		return fmt.Sprintf("%s (through the proxy %s)", c.address, proxy.Host)
	}
	return c.address.String()
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Call returns a *wire.Refusal if the gateway itself has refused. Any other error may come from
// the link, or from a proxy on it.
func Call[Reply, Request any](ctx context.Context, c *Client, path string, request Request) (reply Reply, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	post.Header.Set("Authorization", "Bearer "+c.secret.Reveal())
	post.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(post)
	if err != nil {
		return reply, fmt.Errorf("cannot reach the gateway at %s: %w", c.route(), errors.Unwrap(err))
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, 2*wire.MostBodyBytes)); err != nil {
		return reply, fmt.Errorf("the reply from %s broke off: %w", c.route(), err)
	}
	var refusal wire.Refusal
	switch ok := response.StatusCode == http.StatusOK; {
	case ok && json.Unmarshal(body, &reply) == nil:
		return reply, nil
	case !ok && json.Unmarshal(body, &refusal) == nil && refusal.Code != "":
		return reply, &refusal
	}
	return reply, c.explainReply(response, path)
}
