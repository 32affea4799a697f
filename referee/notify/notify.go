// Package notify sends one message to Slack, to a signed webhook or by e-mail. It keeps nothing and never tries twice.
package notify

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strings"
	"syscall"
	"time"

	"referee/models"
)

const sendTimeout = 10 * time.Second

// Message is what a person is told. Its texts may come from pages and finders, and stay text in every medium.
type Message struct {
	// ID is the same in every try of a delivery. It has only letters, digits and underscores.
	ID      string
	Purpose models.Purpose
	At      time.Time
	Subject string
	Lines   []string
	// Link leads to the dashboard.
	Link    string
	Project string
	// Alert, Finding and Digest are what the message is about, for programs. An alert comes with its first finding.
	Alert   models.Alert
	Finding *models.Finding
	Digest  *models.Digest
}

// Failure says why a message did not get there, in words that hold no secret.
type Failure struct {
	Problem string
	// Final means that another try would end the same way.
	Final bool
	// RetryAfter is the pause that the receiver asked for, if any.
	RetryAfter time.Duration
}

// Sender sends messages. The zero Sender can do all but e-mail.
type Sender struct {
	Mail MailServer
}

// Send returns nil once the receiver has taken the message.
func (s Sender) Send(ctx context.Context, to models.Destination, message Message) *Failure {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	switch to.Medium {
	case models.MediumSlack:
		return sendToSlack(ctx, to.Address, message)
	case models.MediumWebhook:
		return sendToWebhook(ctx, to, message)
	default:
		return s.Mail.send(ctx, to.Address, message)
	}
}

// Obstacle says what keeps this sender from even trying a destination. It is empty if nothing does.
func (s Sender) Obstacle(to models.Destination) string {
	if to.Medium == models.MediumEmail && s.Mail.host == "" {
		return noMailServer
	}
	return ""
}

// networkProblem never quotes the error, which may hold a secret address. It is empty for an error of another sort.
func networkProblem(err error) string {
	timeout, isNetwork := errors.AsType[net.Error](err)
	_, isName := errors.AsType[*net.DNSError](err)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isName:
		return "the host's name was not found"
	case isCertificate:
		return "the server's certificate is not trusted"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused"
	case isNetwork && timeout.Timeout():
		return "no answer came within " + sendTimeout.String()
	case isNetwork:
		return "the connection failed"
	default:
		return ""
	}
}

// oneLine keeps a text from starting a line, or a header, of its own.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return r <= ' ' || r >= 0x7f && r <= 0x9f || r == '\u2028' || r == '\u2029'
	}), " ")
}

func (m Message) body() string {
	lines := make([]string, len(m.Lines))
	for i, line := range m.Lines {
		lines[i] = oneLine(line)
	}
	return strings.Join(lines, "\n")
}
