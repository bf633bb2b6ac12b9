// Package egress makes the HTTP client by which tools reach the internet, and
// nothing on this computer or its network.
package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"
)

// ErrPrivate is wrapped by the error for an address that is not on the internet.
var ErrPrivate = errors.New("it is on this computer or its private network")

// Dial opens a connection.
type Dial func(ctx context.Context, network, address string) (net.Conn, error)

// NewClient returns a client that connects as [NewDial] does. No proxy is used, since it would hide the address.
func NewClient(allowed []string) (*http.Client, error) {
	dial, err := NewDial(allowed)
	return &http.Client{Transport: Recorded(&http.Transport{
		DialContext: dial, ForceAttemptHTTP2: true, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: 256 << 10,
	})}, err
}

// NewDial connects only to public addresses, and to those of allowed, each HOST:PORT. The
// address is checked as it is dialled, so a redirect or a name that changes its address gains nothing.
func NewDial(allowed []string) (Dial, error) {
	for _, address := range allowed {
		if host, port, err := net.SplitHostPort(address); err != nil || host == "" || port == "" || strings.Contains(address, "/") {
			return nil, fmt.Errorf("%q is no HOST:PORT; write it like nas.local:8080", address)
		}
	}
	isAllowed := func(address string) bool {
		return slices.ContainsFunc(allowed, func(a string) bool { return strings.EqualFold(a, address) })
	}
	return func(ctx context.Context, network, named string) (net.Conn, error) {
		dialer := net.Dialer{Timeout: 10 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
			if to, err := netip.ParseAddrPort(address); err == nil && Public(to.Addr()) || isAllowed(named) || isAllowed(address) {
				return nil
			}
			return fmt.Errorf("%w; the user can open it with --allow-host %s", ErrPrivate, named)
		}}
		return dialer.DialContext(ctx, network, named)
	}, nil
}

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	// special are the ranges in IANA's special-purpose registries that netip has no test for.
	special = strings.Fields(`0.0.0.0/8 100.64.0.0/10 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 198.18.0.0/15
		198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 2001::/23 2001:db8::/32 2002::/16`)
)

// Public reports whether address is one on the internet.
func Public(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	if !address.IsGlobalUnicast() || address.IsPrivate() || address.Is6() && !globalIPv6.Contains(address) {
		return false
	}
	return !slices.ContainsFunc(special, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}

// Only returns a transport that refuses all but hosts, each HOST:PORT, without looking their names up.
func Only(hosts []string, transport http.RoundTripper) http.RoundTripper {
	return only{transport, hosts}
}

type only struct {
	http.RoundTripper
	hosts []string
}

func (o only) RoundTrip(request *http.Request) (*http.Response, error) {
	if !slices.Contains(o.hosts, request.URL.Host) {
		return nil, &net.DNSError{Name: request.URL.Host, IsNotFound: true}
	}
	return o.RoundTripper.RoundTrip(request)
}
