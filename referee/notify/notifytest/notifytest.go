// Package notifytest receives alerts for tests, on loopback: over HTTP, and with a real SMTP server.
package notifytest

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

const (
	// Password is that of the mail server's one user.
	Password = "mail-password"
	patience = 3 * time.Minute
)

// Received is a request, or a letter with its headers.
type Received struct {
	// To is the path, or the recipient.
	To     string
	Header http.Header
	Body   string
}

// Inbox is a server with what it has received.
type Inbox struct {
	URL      string
	received chan Received
	answer   atomic.Pointer[http.HandlerFunc]
}

func newInbox() *Inbox { return &Inbox{received: make(chan Received, 100)} }

// Next waits for the next message.
func (i *Inbox) Next(t testing.TB) Received {
	t.Helper()
	select {
	case message := <-i.received:
		return message
	case <-time.After(patience):
		t.Fatal("no message came")
		return Received{}
	}
}

// Answer sets how requests are answered from now on. Nil stands for 200.
func (i *Inbox) Answer(handler http.HandlerFunc) { i.answer.Store(&handler) }

// HTTP starts a receiver of Slack messages and webhooks.
func HTTP(t testing.TB) *Inbox {
	inbox := newInbox()
	inbox.Answer(nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := *inbox.answer.Load()
		body, _ := io.ReadAll(r.Body) // A body that broke off fails the test that reads it.
		inbox.received <- Received{To: r.URL.Path, Header: r.Header, Body: string(body)}
		if answer != nil {
			answer(w, r)
		}
	}))
	t.Cleanup(server.Close)
	inbox.URL = server.URL
	return inbox
}

// SMTP starts a mail server with no TLS that wants a login. It refuses the recipients unknown@… for good, and busy@… for now.
func SMTP(t testing.TB) *Inbox {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	inbox := newInbox()
	inbox.URL = "smtp+insecure://referee:" + Password + "@" + listener.Addr().String()
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{inbox: inbox}, nil }))
	server.AllowInsecureAuth = true
	go func() { _ = server.Serve(listener) }() // It ends when it is closed.
	t.Cleanup(func() {
		server.Close()
		listener.Close()
	})
	return inbox
}

type session struct {
	inbox    *Inbox
	signedIn bool
	to       string
}

func (*session) Reset()        {}
func (*session) Logout() error { return nil }

// AuthMechanisms has one that cannot be used, as many servers do.
func (*session) AuthMechanisms() []string { return []string{"CRAM-MD5", sasl.Plain, "XOAUTH2"} }

// bearer takes the password as its token.
type bearer struct{ *session }

func (b bearer) Next(response []byte) (challenge []byte, done bool, err error) {
	if b.signedIn = string(response) == "user=referee\x01auth=Bearer "+Password+"\x01\x01"; !b.signedIn {
		return nil, true, smtp.ErrAuthFailed
	}
	return nil, true, nil
}

func (s *session) Auth(mechanism string) (sasl.Server, error) {
	if mechanism == "XOAUTH2" {
		return bearer{s}, nil
	}
	return sasl.NewPlainServer(func(_, _, password string) error {
		if s.signedIn = password == Password; !s.signedIn {
			return &smtp.SMTPError{Code: 535, Message: "wrong password " + password}
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	switch s.to = to; {
	case strings.HasPrefix(to, "unknown@"):
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	case strings.HasPrefix(to, "busy@"):
		return &smtp.SMTPError{Code: 451, Message: "try again later"}
	default:
		return nil
	}
}

func (s *session) Data(letter io.Reader) error {
	body, err := io.ReadAll(letter)
	s.inbox.received <- Received{To: s.to, Body: string(body)}
	return err
}
