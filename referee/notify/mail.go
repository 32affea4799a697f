package notify

import (
	"cmp"
	"context"
	"errors"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	"referee/models"
)

const noMailServer = "the server has no way to send e-mail: start it with --smtp-url and --smtp-from"

// MailServer is the SMTP server that takes Referee's mail. The zero MailServer sends none.
type MailServer struct {
	host, from, password string
	options              []mail.Option
}

// NewMailServer reads the settings for mail, of which both or neither must be given. Its faults name their flags.
func NewMailServer(address, from string) (MailServer, []models.Fault) {
	if address == "" && from == "" {
		return MailServer{}, nil
	}
	var faults []models.Fault
	server, ok := parseMailServer(address)
	if !ok {
		faults = append(faults, models.Fault{Field: "--smtp-url", Message: "write it as smtp://USER:PASSWORD@HOST:587, with smtps:// for TLS " +
			"from the start or smtp+insecure:// for none, and with any / ? # or % in the password percent-encoded"})
	}
	if _, err := netmail.ParseAddress(from); err != nil {
		faults = append(faults, models.Fault{Field: "--smtp-from", Message: "give the sender of the alerts, such as referee@shop.example"})
	}
	server.from = from
	return server, faults
}

func parseMailServer(address string) (MailServer, bool) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Hostname() == "" || strings.Trim(parsed.Path, "/")+parsed.RawQuery+parsed.Fragment != "" {
		return MailServer{}, false
	}
	usualPort, security, login := "587", mail.WithTLSPolicy(mail.TLSMandatory), mail.SMTPAuthAutoDiscover
	switch parsed.Scheme {
	case "smtp":
	case "smtps":
		usualPort, security = "465", mail.WithSSL()
	case "smtp+insecure":
		usualPort, security, login = "25", mail.WithTLSPolicy(mail.NoTLS), mail.SMTPAuthPlainNoEnc
	default:
		return MailServer{}, false
	}
	port, err := strconv.ParseUint(cmp.Or(parsed.Port(), usualPort), 10, 16)
	server := MailServer{host: parsed.Hostname(), options: []mail.Option{security, mail.WithPort(int(port)), mail.WithTimeout(sendTimeout)}}
	if user := parsed.User.Username(); user != "" {
		server.password, _ = parsed.User.Password()
		server.options = append(server.options, mail.WithSMTPAuth(login), mail.WithUsername(user), mail.WithPassword(server.password))
	}
	return server, err == nil && port > 0
}

func (s MailServer) send(ctx context.Context, to string, message Message) *Failure {
	if s.host == "" {
		return &Failure{Problem: noMailServer}
	}
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	client, err := mail.NewClient(s.host, s.options...)
	if err := errors.Join(err, letter.From(s.from), letter.To(to)); err != nil {
		return &Failure{Problem: oneLine(err.Error()), Final: true}
	}
	letter.Subject(oneLine(message.Subject))
	letter.SetMessageIDWithValue(message.ID + "@referee")
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(mail.TypeTextPlain, message.body()+"\n\n"+message.Link+"\n")

	// A server that takes the letter and then hangs up rudely has still taken it.
	if err = client.DialAndSendWithContext(ctx, letter); err == nil || letter.IsDelivered() {
		return nil
	}
	problem := cmp.Or(networkProblem(err), "the mail server did not take it: "+oneLine(err.Error()))
	if s.password != "" {
		problem = strings.ReplaceAll(problem, s.password, models.Masked)
	}
	// A failed login is tried again, since a restart with the right password mends it.
	refusal, refused := errors.AsType[*mail.SendError](err)
	return &Failure{Problem: problem, Final: refused && refusal.Reason == mail.ErrSMTPRcptTo && refusal.ErrorCode() >= 550}
}
