package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/nqueens/nqueens/internal/serverurl"
)

const connectTimeout = 5 * time.Second

func parsePostgres(location string) (*pgx.ConnConfig, error) {
	location, err := serverurl.Clean(location)
	if err != nil {
		return nil, fmt.Errorf("bad Postgres URL: %w", err)
	}
	config, err := pgx.ParseConfig(location)
	if err != nil {
		// pgx's message quotes the URL.
		return nil, errors.New("bad Postgres URL: check its options and the files that they name, and write it as postgres://user:password@host:5432/database")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	if err := (libpqOptions{config}).apply(); err != nil {
		return nil, fmt.Errorf("bad Postgres URL: %w", err)
	}
	return config, nil
}

// libpqOptions are those that pgx does not know. It would send them to the server, which refuses them.
type libpqOptions struct{ *pgx.ConnConfig }

func (o libpqOptions) take(name string) string {
	value := o.RuntimeParams[name]
	delete(o.RuntimeParams, name)
	return strings.TrimSpace(value)
}

// asLibpq lists, for each option that is not carried out, the values that ask for what happens anyway.
var asLibpq = []struct {
	name   string
	values []string
}{
	{"gssencmode", []string{"disable", "prefer"}}, {"gsslib", []string{"gssapi", "sspi"}}, {"gssdelegation", []string{"0"}},
	{"load_balance_hosts", []string{"disable"}}, {"requiressl", []string{"0"}}, {"sslcompression", []string{"0", "1"}},
	{"client_encoding", []string{"utf8", "utf-8", "auto"}}, {"replication", []string{"0", "false", "off", "no"}},
	{"sslcrl", nil}, {"sslcrldir", nil}, {"sslkeylogfile", nil}, {"requirepeer", nil}, {"scram_client_key", nil}, {"scram_server_key", nil},
	{"oauth_issuer", nil}, {"oauth_client_id", nil}, {"oauth_client_secret", nil}, {"oauth_scope", nil},
}

func (o libpqOptions) apply() error {
	o.RuntimeParams["application_name"] = cmp.Or(o.take("application_name"), o.take("fallback_application_name"), "nqueens")
	for _, option := range asLibpq {
		if value := o.take(option.name); value != "" && !slices.Contains(option.values, strings.ToLower(value)) {
			return fmt.Errorf("nqueens cannot do what its option %s asks; leave it out", option.name)
		}
	}
	return cmp.Or(o.keepAlive(), o.hostAddresses(), o.tlsVersions())
}

func (o libpqOptions) keepAlive() (err error) {
	number := func(name, usual string) int {
		value, parseErr := strconv.ParseUint(cmp.Or(o.take(name), usual), 10, 31)
		if parseErr != nil {
			err = fmt.Errorf("its option %s must be a whole number", name)
		}
		return int(value)
	}
	number("tcp_user_timeout", "0") // every statement has a deadline already
	dialer := &net.Dialer{Timeout: o.ConnectTimeout, KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable: number("keepalives", "1") != 0, Count: number("keepalives_count", "0"),
		Idle:     time.Duration(number("keepalives_idle", "0")) * time.Second,
		Interval: time.Duration(number("keepalives_interval", "0")) * time.Second,
	}}
	o.DialFunc = dialer.DialContext
	return err
}

// hostAddresses spares the look-up of each host's name, which is still the one that its certificate must have.
func (o libpqOptions) hostAddresses() error {
	text := o.take("hostaddr")
	if text == "" {
		return nil
	}
	hosts, addresses := []string{o.Host}, strings.Split(text, ",")
	if strings.HasPrefix(o.Host, "/") { // the default, where the URL names no host
		return errors.New("its option hostaddr needs a host too, which may be the same address")
	}
	for _, other := range o.Fallbacks {
		if !slices.Contains(hosts, other.Host) {
			hosts = append(hosts, other.Host)
		}
	}
	for _, address := range addresses {
		if _, err := netip.ParseAddr(address); err != nil || len(addresses) != len(hosts) {
			return errors.New("its option hostaddr must have one numeric address for each host name")
		}
	}
	o.LookupFunc = func(_ context.Context, host string) ([]string, error) {
		return []string{addresses[slices.Index(hosts, host)]}, nil
	}
	return nil
}

var tlsVersions = map[string]uint16{"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13}

func (o libpqOptions) tlsVersions() error {
	least, leastKnown := tlsVersions[strings.ToLower(o.take("ssl_min_protocol_version"))]
	most, mostKnown := tlsVersions[strings.ToLower(o.take("ssl_max_protocol_version"))]
	if !leastKnown || !mostKnown {
		return errors.New("write ssl_min_protocol_version and ssl_max_protocol_version like TLSv1.3")
	}
	configs := []*tls.Config{o.TLSConfig}
	for _, other := range o.Fallbacks {
		configs = append(configs, other.TLSConfig)
	}
	for _, config := range configs {
		if config != nil {
			config.MinVersion, config.MaxVersion = least, most
		}
	}
	return nil
}
