package boundary

import (
	"io"
	"net/http"
	"slices"
	"strings"

	"referee/models"
)

// Write is a request, or a WebSocket's message, that a read-only network has refused.
type Write struct {
	Method, URL string
}

// SocketMessage stands for the method of a WebSocket's message.
const SocketMessage = "a message to"

// AllowWrites lets writes through until end is called, as a login needs.
func (n *Network) AllowWrites() (end func()) {
	set := func(writesAllowed bool) {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.writesAllowed = writesAllowed
	}
	set(true)
	return func() { set(false) }
}

// RefusedWrites lists each once, in the order in which they came.
func (n *Network) RefusedWrites() []Write {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.writes)
}

// sendIfReading lets a WebSocket open and listen, since many pages do that and no more.
func (n *Network) sendIfReading(request *http.Request) (*http.Response, error) {
	if !onlyReads(request) && !n.letsWrite(request) {
		if !isBrowsersReport(request) {
			n.noteRefusal(Write{request.Method, request.URL.String()})
		}
		return nil, errRefused
	}
	answer, err := n.send(request)
	if err != nil {
		return nil, err
	}
	if socket, upgraded := answer.Body.(io.ReadWriteCloser); upgraded && answer.StatusCode == http.StatusSwitchingProtocols {
		answer.Body = listeningSocket{socket, n, request}
	}
	return answer, nil
}

// onlyReads is also true of the question that a browser asks before it calls another origin. No script can set that header.
func onlyReads(request *http.Request) bool {
	isPreflight := request.Method == http.MethodOptions && request.Header.Get("Access-Control-Request-Method") != ""
	return request.Method == http.MethodGet || request.Method == http.MethodHead || isPreflight
}

func isBrowsersReport(request *http.Request) bool {
	return slices.Contains([]string{"application/csp-report", "application/reports+json"}, request.Header.Get("Content-Type"))
}

// letsWrite reports whether the request is part of a login, or a POST or a WebSocket that the project lists as reading.
func (n *Network) letsWrite(request *http.Request) bool {
	address, _, _ := strings.Cut(request.URL.String(), "?")
	isListed := slices.ContainsFunc(n.policy.Project.BaselineReads, func(pattern string) bool {
		return models.Match(pattern, address) || models.Match(pattern, request.URL.Path) || models.Match(pattern, request.URL.String())
	})
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.writesAllowed || isListed && (request.Method == http.MethodPost || request.Method == http.MethodGet)
}

func (n *Network) noteRefusal(write Write) {
	if n.policy.OnWrite != nil {
		n.policy.OnWrite()
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	// Third parties' writes do not count, so they must not crowd out those that do.
	if !n.policy.isTheirs(models.Endpoint(write.URL)) && len(n.writes) < maxRefusals && !slices.Contains(n.writes, write) {
		n.writes = append(n.writes, write)
	}
}

// listeningSocket drops what the browser sends on a WebSocket.
type listeningSocket struct {
	io.ReadWriteCloser
	network   *Network
	handshake *http.Request
}

func (s listeningSocket) Write(frames []byte) (int, error) {
	if s.network.letsWrite(s.handshake) {
		return s.ReadWriteCloser.Write(frames)
	}
	// A pong or a goodbye is no message.
	const controlFrame = 0x08
	if len(frames) > 0 && frames[0]&controlFrame == 0 {
		s.network.noteRefusal(Write{SocketMessage, s.handshake.URL.String()})
	}
	return len(frames), nil
}
