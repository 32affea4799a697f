package boundary

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	dialPatience = 10 * time.Second
	maxRefusals  = 100
)

var errRefused = errors.New("refused by the network boundary")

// Proxy carries one attempt's traffic to hosts that are not the site's own.
type Proxy struct {
	// Address is the host:port that the proxy listens on.
	Address string

	policy    Policy
	server    *http.Server
	transport *http.Transport
	end       context.CancelFunc

	mu      sync.Mutex
	refused []string
}

// Open starts a proxy on a free loopback port.
func Open(policy Policy) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("open the network boundary: %w", err)
	}
	life, end := context.WithCancel(context.Background())
	p := &Proxy{Address: listener.Addr().String(), policy: policy, end: end}
	p.transport = &http.Transport{DialContext: p.dial, DisableCompression: true}
	silent := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		// The proxy would otherwise drop the query parameters that Go cannot parse.
		Rewrite:       func(request *httputil.ProxyRequest) { request.Out.URL.RawQuery = request.In.URL.RawQuery },
		Transport:     p.transport,
		FlushInterval: -1,
		ErrorLog:      silent,
		ErrorHandler:  func(w http.ResponseWriter, _ *http.Request, err error) { fail(w, err) },
	}
	p.server = &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if request.Method == http.MethodConnect {
				p.tunnel(life, w, request.Host)
			} else {
				forward.ServeHTTP(w, request)
			}
		}),
		BaseContext:       func(net.Listener) context.Context { return life },
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          silent,
	}
	go func() { _ = p.server.Serve(listener) }()
	return p, nil
}

// Close ends the proxy and every connection through it.
func (p *Proxy) Close() {
	p.end()
	_ = p.server.Close()
	p.transport.CloseIdleConnections()
}

// Refused lists each host:port that was refused, in order.
func (p *Proxy) Refused() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(slices.Values(p.refused))
}

func (p *Proxy) dial(ctx context.Context, network, endpoint string) (net.Conn, error) {
	endpoint = strings.ToLower(endpoint)
	if p.policy.CutOff != nil && p.policy.CutOff("http://"+endpoint) {
		return nil, p.refuse(endpoint)
	}
	dialer := net.Dialer{Timeout: dialPatience}
	if !p.policy.lists(endpoint) {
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
		return nil, p.refuse(endpoint)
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

func (p *Proxy) refuse(endpoint string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.refused) < maxRefusals && !slices.Contains(p.refused, endpoint) {
		p.refused = append(p.refused, endpoint)
	}
	return errRefused
}

func (p *Proxy) tunnel(life context.Context, w http.ResponseWriter, endpoint string) {
	upstream, err := p.dial(life, "tcp", endpoint)
	if err != nil {
		fail(w, err)
		return
	}
	defer upstream.Close()
	browser, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer browser.Close()
	defer context.AfterFunc(life, func() { upstream.Close() })()
	if _, err := io.WriteString(browser, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(upstream, buffered)
		upstream.Close()
	}()
	_, _ = io.Copy(browser, upstream)
}

// fail cuts the connection to a host that is down, since a 502 from us would pass for a server error of the site.
func fail(w http.ResponseWriter, err error) {
	if !errors.Is(err, errRefused) {
		panic(http.ErrAbortHandler)
	}
	http.Error(w, errRefused.Error(), http.StatusForbidden)
}
