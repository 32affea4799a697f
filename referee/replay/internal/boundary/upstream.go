package boundary

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"referee/models"
)

// dialThroughProxy opens a tunnel. The proxy may know names that we do not, or resolve one differently, so a host
// that the project does not list is resolved here, and the proxy is given the address that was checked.
func (n *Network) dialThroughProxy(ctx context.Context, endpoint string) (net.Conn, error) {
	target := endpoint
	if !n.policy.lists(endpoint) {
		host, port, _ := net.SplitHostPort(asBrowsersResolve(endpoint))
		// A name that cannot be resolved has no public address.
		addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		addresses = slices.DeleteFunc(addresses, func(address netip.Addr) bool { return !isPublic(address) })
		if len(addresses) == 0 {
			return nil, n.refuse(endpoint)
		}
		target = net.JoinHostPort(addresses[0].Unmap().String(), port)
	}
	tunnel, status, err := n.connect(ctx, target)
	if err != nil {
		return nil, err
	}
	if tunnel == nil {
		return nil, n.proxyRefused(endpoint, status)
	}
	return tunnel, nil
}

func (n *Network) dialProxy(ctx context.Context) (net.Conn, error) {
	dialer := &net.Dialer{Timeout: dialPatience}
	dial := dialer.DialContext
	if n.proxy.Scheme == "https" {
		dial = (&tls.Dialer{NetDialer: dialer}).DialContext
	}
	connection, err := dial(ctx, "tcp", asBrowsersResolve(models.Endpoint(n.proxy.String())))
	if err != nil {
		return nil, n.proxyFailed(ctx, err)
	}
	return connection, nil
}

// connect asks the proxy for a tunnel. If the proxy refuses, it returns no connection, and the status.
func (n *Network) connect(ctx context.Context, target string) (net.Conn, int, error) {
	connection, err := n.dialProxy(ctx)
	if err != nil {
		return nil, 0, err
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if user := n.proxy.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", basic(user.Username(), password))
	}
	// A failure to set a deadline or to write shows in the read that follows.
	_ = connection.SetDeadline(time.Now().Add(dialPatience))
	_ = request.Write(connection)
	// The site says nothing until it is spoken to, so the reader takes in no more than the proxy's answer.
	answer, err := http.ReadResponse(bufio.NewReader(connection), request) //nolint:bodyclose // Its body is the tunnel.
	if err != nil {
		connection.Close()
		return nil, 0, n.proxyFailed(ctx, err)
	}
	if answer.StatusCode/100 != 2 {
		connection.Close()
		return nil, answer.StatusCode, nil
	}
	_ = connection.SetDeadline(time.Time{})
	return connection, answer.StatusCode, nil
}

// forward hands a plain request to the proxy, whose own answers then look like the site's.
func (n *Network) forward(request *http.Request, endpoint string) (*http.Response, error) {
	answer, err := n.forwarding.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if !n.isProxysOwn(request, endpoint, answer.StatusCode) {
		return answer, nil
	}
	answer.Body.Close()
	return nil, n.proxyRefused(endpoint, answer.StatusCode)
}

// isProxysOwn takes a refusal for the proxy's if it gives the same to a tunnel, and to the host's front page.
func (n *Network) isProxysOwn(request *http.Request, endpoint string, status int) bool {
	if status == http.StatusProxyAuthRequired {
		return true
	}
	if status < http.StatusBadRequest || status == http.StatusNotFound {
		return false
	}
	tunnel, toTunnel, _ := n.connect(request.Context(), endpoint)
	if tunnel != nil {
		tunnel.Close()
	}
	if toTunnel != status {
		return false
	}
	front := (&http.Request{Method: http.MethodGet, URL: &url.URL{Scheme: "http", Host: request.URL.Host}, Header: http.Header{}}).WithContext(request.Context())
	if n.policy.Project.IsFirstParty(front.URL.String()) {
		n.policy.addCredentials(front.Header)
	}
	answer, err := n.forwarding.RoundTrip(front)
	if err != nil {
		return false
	}
	defer answer.Body.Close()
	_, _ = io.CopyN(io.Discard, answer.Body, 1<<16)
	return answer.StatusCode == status
}

func (n *Network) proxyRefused(endpoint string, status int) error {
	answered := fmt.Sprintf("the proxy %s answered %d %s for %s; ", n.proxy.Host, status, http.StatusText(status), endpoint)
	switch {
	case status == http.StatusProxyAuthRequired:
		return n.fail(&AccessError{models.CauseProxy, answered + "check the user name and the password in the project's proxy.url"})
	case n.policy.isTheirs(endpoint):
		// The site has to do without a third party, as it does in any office that keeps them out.
		return n.refuse(endpoint)
	case n.policy.lists(endpoint):
		return n.fail(&AccessError{models.CauseProxy, answered + "check the project's proxy.url, or list the host under proxy.bypass"})
	default:
		return n.fail(&AccessError{models.CauseProxy, answered + "in the project, list the host under origins, third_party, block or proxy.bypass"})
	}
}

func (n *Network) proxyFailed(ctx context.Context, err error) error {
	// The page has given the request up.
	if ctx.Err() != nil {
		return err
	}
	return n.fail(&AccessError{models.CauseProxy, fmt.Sprintf("the proxy %s cannot be used (%v); check the project's proxy.url", n.proxy.Host, err)})
}
