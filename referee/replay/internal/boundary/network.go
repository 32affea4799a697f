package boundary

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"referee/models"
)

const (
	dialPatience = 10 * time.Second
	// idleLife is shorter than any usual server's, so that no request is sent on a connection that is just closing.
	idleLife    = 1500 * time.Millisecond
	maxRefusals = 100
)

var errRefused = errors.New("refused by the network boundary")

// AccessError is a failure of our own way to the site, which says nothing about the site.
type AccessError struct {
	Cause models.Cause
	// Message names the setting that mends it.
	Message string
}

func (e *AccessError) Error() string { return e.Message }

// Untrusted is the error for a first-party certificate that could not be verified.
func Untrusted(address, reason string) *AccessError {
	return &AccessError{models.CauseTLS, fmt.Sprintf("the certificate of %s is not trusted (%s); in the project, give its authority as tls.ca, "+
		"or set tls.insecure", models.Endpoint(address), reason)}
}

// Network makes connections and requests as a policy allows. It is safe for concurrent use.
type Network struct {
	policy Policy
	// proxy is the project's, or nil.
	proxy *url.URL
	// dialling reaches a host itself or through a tunnel. forwarding hands plain requests to the project's proxy.
	dialling, forwarding *http.Transport
	// elsewhere is dialling for the other hosts, which get no leeway with their certificates.
	elsewhere *http.Transport

	mu      sync.Mutex
	refused []string
	failure *AccessError
	// writes are those that a read-only network has refused. It refuses none while writesAllowed is set.
	writes        []Write
	writesAllowed bool
}

// NewNetwork returns the network of a policy. Close it when it is no longer needed.
func NewNetwork(policy Policy) *Network {
	n := &Network{policy: policy}
	// The address was checked when the project was read.
	n.proxy, _ = url.Parse(policy.Project.Proxy.URL)
	trusting := func(settings models.TLS) *http.Transport {
		return &http.Transport{
			DialContext: n.dial, TLSClientConfig: siteTLS(settings), TLSHandshakeTimeout: dialPatience,
			ForceAttemptHTTP2: true, DisableCompression: true, IdleConnTimeout: idleLife, MaxIdleConnsPerHost: 6,
		}
	}
	n.dialling, n.elsewhere = trusting(policy.Project.TLS), trusting(models.TLS{})
	n.forwarding = &http.Transport{
		Proxy: func(*http.Request) (*url.URL, error) {
			return &url.URL{Scheme: "http", Host: n.proxy.Host, User: n.proxy.User}, nil
		},
		DialContext:        func(ctx context.Context, _, _ string) (net.Conn, error) { return n.dialProxy(ctx) },
		DisableCompression: true, IdleConnTimeout: idleLife, MaxIdleConnsPerHost: 6,
	}
	return n
}

func siteTLS(settings models.TLS) *tls.Config {
	config := &tls.Config{InsecureSkipVerify: settings.Insecure}
	if settings.CA != "" {
		trusted, _ := x509.SystemCertPool()
		config.RootCAs = cmp.Or(trusted, x509.NewCertPool())
		config.RootCAs.AppendCertsFromPEM([]byte(settings.CA))
	}
	return config
}

// Close ends the connections that are kept for later requests.
func (n *Network) Close() {
	n.dialling.CloseIdleConnections()
	n.elsewhere.CloseIdleConnections()
	n.forwarding.CloseIdleConnections()
}

// Refused lists each host:port that was refused, in order.
func (n *Network) Refused() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Sorted(slices.Values(n.refused))
}

// Failure returns the first failure of our own access, or nil.
func (n *Network) Failure() *AccessError {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.failure
}

// RoundTrip sends one request, with the credentials if it is for a first-party origin.
func (n *Network) RoundTrip(request *http.Request) (*http.Response, error) {
	if n.policy.guardsWrites(models.Endpoint(request.URL.String())) {
		return n.sendIfReading(request)
	}
	return n.send(request)
}

func (n *Network) send(request *http.Request) (*http.Response, error) {
	address := request.URL.String()
	endpoint := models.Endpoint(address)
	if n.policy.forbids(endpoint) {
		return nil, n.refuse(endpoint)
	}
	if n.policy.Project.IsFirstParty(address) {
		request = request.Clone(request.Context())
		n.policy.addCredentials(request.Header)
	}
	// Many proxies open tunnels to port 443 alone.
	if request.URL.Scheme == "http" && request.Header.Get("Upgrade") == "" && n.policy.usesProxy(endpoint) && n.policy.lists(endpoint) {
		return n.forward(request, endpoint)
	}
	transport := n.dialling
	if !n.policy.Project.IsFirstParty(address) {
		transport = n.elsewhere
	}
	answer, err := transport.RoundTrip(request)
	if untrusted, is := errors.AsType[*tls.CertificateVerificationError](err); is && n.policy.Project.IsFirstParty(address) {
		return nil, n.fail(Untrusted(address, strings.TrimPrefix(untrusted.Err.Error(), "x509: ")))
	}
	return answer, err
}

func (n *Network) dial(ctx context.Context, network, endpoint string) (net.Conn, error) {
	endpoint = strings.ToLower(endpoint)
	if n.policy.forbids(endpoint) {
		return nil, n.refuse(endpoint)
	}
	if n.policy.usesProxy(endpoint) {
		return n.dialThroughProxy(ctx, endpoint)
	}
	dialer := net.Dialer{Timeout: dialPatience}
	if !n.policy.lists(endpoint) {
		// This runs after the name has been resolved, so no answer from DNS can lead past it.
		dialer.Control = func(_, resolved string, _ syscall.RawConn) error {
			if address, err := netip.ParseAddrPort(resolved); err != nil || !isPublic(address.Addr()) {
				return errRefused
			}
			return nil
		}
	}
	connection, err := dialer.DialContext(ctx, network, asBrowsersResolve(endpoint))
	if errors.Is(err, errRefused) {
		return nil, n.refuse(endpoint)
	}
	return connection, err
}

// asBrowsersResolve maps every name under localhost to loopback, which system resolvers may not do.
func asBrowsersResolve(endpoint string) string {
	if host, port, _ := net.SplitHostPort(endpoint); strings.HasSuffix(host, ".localhost") {
		return net.JoinHostPort("localhost", port)
	}
	return endpoint
}

func (n *Network) refuse(endpoint string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.refused) < maxRefusals && !slices.Contains(n.refused, endpoint) {
		n.refused = append(n.refused, endpoint)
	}
	return errRefused
}

func (n *Network) fail(failure *AccessError) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.failure = cmp.Or(n.failure, failure)
	return failure
}
