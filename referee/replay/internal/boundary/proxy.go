package boundary

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"referee/models"
)

// Proxy carries one browser context's traffic to its network. Where the policy has it relay the site's own, it ends
// the browser's TLS itself, and so reaches every request: those of workers, downloads and WebSocket handshakes too.
type Proxy struct {
	*Network
	// Address is the host:port that the proxy listens on.
	Address string

	server  *http.Server
	relayed *handover
	tls     *tls.Config
	life    context.Context
	end     context.CancelFunc
}

// siteConnection is a tunnel of the browser in which we answer ourselves.
type siteConnection struct {
	net.Conn
	ahead  *bufio.Reader
	origin *url.URL
}

func (c siteConnection) Read(into []byte) (int, error) { return c.ahead.Read(into) }

type originKey struct{}

// Open starts a proxy on a free loopback port.
func Open(policy Policy, identity Identity) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("open the network boundary: %w", err)
	}
	p := &Proxy{Network: NewNetwork(policy), Address: listener.Addr().String()}
	p.life, p.end = context.WithCancel(context.Background())
	p.relayed = &handover{Listener: listener, connections: make(chan net.Conn), life: p.life}
	p.tls = &tls.Config{Certificates: []tls.Certificate{identity.certificate}, NextProtos: []string{"h2", "http/1.1"}}
	silent := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		Rewrite: rewrite, Transport: p.Network, FlushInterval: -1, ErrorLog: silent,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { fail(w, err) },
	}
	p.server = &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if request.Method == http.MethodConnect {
				p.tunnel(w, strings.ToLower(request.Host))
				return
			}
			// An answer with no type must not be given one.
			w.Header()["Content-Type"] = nil
			forward.ServeHTTP(w, request)
		}),
		BaseContext: func(net.Listener) context.Context { return p.life }, ConnContext: withOrigin,
		ReadHeaderTimeout: time.Minute, ErrorLog: silent,
	}
	go func() { _ = p.server.Serve(listener) }()
	go func() { _ = p.server.Serve(p.relayed) }()
	return p, nil
}

// Close ends the proxy and every connection through it.
func (p *Proxy) Close() {
	p.end()
	_ = p.server.Close()
	p.Network.Close()
}

func withOrigin(ctx context.Context, connection net.Conn) context.Context {
	if secure, is := connection.(*tls.Conn); is {
		connection = secure.NetConn()
	}
	if site, is := connection.(siteConnection); is {
		return context.WithValue(ctx, originKey{}, site.origin)
	}
	return ctx
}

func rewrite(request *httputil.ProxyRequest) {
	// The proxy would otherwise drop the query parameters that Go cannot parse.
	request.Out.URL.RawQuery = request.In.URL.RawQuery
	if origin, relayed := request.In.Context().Value(originKey{}).(*url.URL); relayed {
		request.Out.URL.Scheme, request.Out.URL.Host = origin.Scheme, origin.Host
	}
}

func (p *Proxy) tunnel(w http.ResponseWriter, endpoint string) {
	// Inside a tunnel, a write could not be told from a read.
	if p.policy.guardsWrites(endpoint) || p.policy.originAt(endpoint) != "" {
		p.relay(w, endpoint)
		return
	}
	upstream, err := p.dial(p.life, "tcp", endpoint)
	if err != nil {
		fail(w, err)
		return
	}
	defer upstream.Close()
	browser, err := establish(w)
	if err != nil {
		return
	}
	defer browser.Close()
	defer context.AfterFunc(p.life, func() { upstream.Close() })()
	go func() {
		_, _ = io.Copy(upstream, browser)
		upstream.Close()
	}()
	_, _ = io.Copy(browser, upstream)
}

// relay has our own server answer inside a tunnel.
func (p *Proxy) relay(w http.ResponseWriter, endpoint string) {
	tunnel, err := establish(w)
	if err != nil {
		return
	}
	stop := context.AfterFunc(p.life, func() { tunnel.Close() })
	defer stop()
	site := siteConnection{Conn: tunnel, ahead: bufio.NewReader(tunnel), origin: &url.URL{Scheme: "http", Host: endpoint}}
	var browser net.Conn = site
	// A tunnel that does not begin with TLS is that of a plain WebSocket.
	const tlsHandshake = 0x16
	if first, _ := site.ahead.Peek(1); len(first) == 1 && first[0] == tlsHandshake {
		site.origin.Scheme, browser = "https", tls.Server(site, p.tls)
	}
	// As an origin it has no default port, like the addresses that the page uses.
	_, site.origin.Host, _ = strings.Cut(models.Origin(site.origin.String()), "://")
	select {
	case p.relayed.connections <- browser:
	case <-p.life.Done():
		browser.Close()
	}
}

// establish agrees to a tunnel. The browser sends nothing until then, so no byte is left in the server's buffer.
func establish(w http.ResponseWriter) (net.Conn, error) {
	browser, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, err
	}
	if _, err := io.WriteString(browser, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		browser.Close()
		return nil, err
	}
	return browser, nil
}

// fail cuts the connection to a host that is down, since a 502 from us would pass for a server error of the site.
func fail(w http.ResponseWriter, err error) {
	if !errors.Is(err, errRefused) {
		panic(http.ErrAbortHandler)
	}
	http.Error(w, errRefused.Error(), http.StatusForbidden)
}

// handover is a listener for the connections that another one has accepted.
type handover struct {
	net.Listener
	connections chan net.Conn
	life        context.Context
}

func (h *handover) Accept() (net.Conn, error) {
	select {
	case connection := <-h.connections:
		return connection, nil
	case <-h.life.Done():
		return nil, net.ErrClosed
	}
}
