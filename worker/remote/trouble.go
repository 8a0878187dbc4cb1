package remote

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/nqueens/nqueens/internal/gateway/wire"
)

// strangeReply came from something that is not a gateway, such as a proxy on the way.
type strangeReply struct {
	status  int
	message string
}

func (r *strangeReply) Error() string { return r.message }

func statusText(status int) string {
	return strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status)))
}

// explainReply says what a reply that is not a gateway's may mean.
func (c *Client) explainReply(response *http.Response, path string) error {
	status, meaning := response.StatusCode, ", but not as an nqueens gateway does"
	switch moved, err := response.Location(); {
	case err == nil && status/100 == 3:
		address := url.URL{Scheme: moved.Scheme, Host: moved.Host, Path: strings.TrimSuffix(moved.Path, path)}
		meaning = fmt.Sprintf(", and points to %s; if the gateway has moved there, give that to --gateway", &address)
	case isPassing(status):
		meaning = ", as a proxy does while the gateway is away or busy"
	case status == http.StatusRequestEntityTooLarge:
		meaning = ", as a proxy does that limits the size of a request"
	case status == http.StatusBadRequest && c.address.Scheme == "http":
		meaning += "; it may need https://"
	}
	return &strangeReply{status, fmt.Sprintf("%s answered %s%s", c.route(), statusText(status), meaning)}
}

// explainTunnel is nil if a forward proxy has agreed to carry a connection.
func explainTunnel(request *http.Request, response *http.Response) error {
	hint := ""
	switch status := response.StatusCode; {
	case status == http.StatusOK:
		return nil
	case status == http.StatusProxyAuthRequired:
		hint = "; it wants a user and a password in HTTPS_PROXY"
	case status == http.StatusForbidden && !strings.HasSuffix(request.Host, ":443"):
		hint = "; many proxies allow only port 443"
	}
	return &strangeReply{response.StatusCode, "the proxy refused, with " + statusText(response.StatusCode) + hint}
}

// isPassing reports whether a proxy gives that status while the server behind it is away or busy.
func isPassing(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

// strangeStatus is 0 for any error but a strangeReply.
func strangeStatus(err error) int {
	if reply, ok := errors.AsType[*strangeReply](err); ok {
		return reply.status
	}
	return 0
}

// mayBeTooLarge allows for the firewalls that refuse a large body with 400 or 403, or just hang up.
func mayBeTooLarge(err error) bool {
	switch strangeStatus(err) {
	case http.StatusRequestEntityTooLarge, http.StatusBadRequest, http.StatusForbidden:
		return true
	}
	if link, ok := errors.AsType[*net.OpError](err); ok {
		return !link.Timeout() && (link.Op == "read" || link.Op == "write")
	}
	return codeOf(err) == wire.TooLarge || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func codeOf(err error) wire.Code {
	if refusal, ok := errors.AsType[*wire.Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

// isFinal reports whether the gateway would refuse that request for ever.
func isFinal(err error) bool {
	switch codeOf(err) {
	case wire.BadToken, wire.Revoked, wire.BadRequest, wire.TooLarge, wire.NoRoute:
		return true
	}
	return false
}
