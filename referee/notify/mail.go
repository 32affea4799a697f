package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	netmail "net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"referee/models"
)

const noMailServer = "the server has no way to send e-mail: start it with --smtp-url and --smtp-from"

// MailServer is the SMTP server that takes Referee's mail. The zero MailServer sends none.
type MailServer struct {
	host, from, password string
	options              []mail.Option
	// logins are the ways to sign in, of which the first that the server offers is used. Tokens is set for OAuth.
	logins []mail.SMTPAuthType
	tokens oauth2.TokenSource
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
			"from the start or smtp+insecure:// for none, and with any / ? # or % in the password percent-encoded; " +
			"for OAuth, give the client's secret as the password, and add ?client_id=ID&token_url=URL&scope=SCOPE"})
	}
	if _, err := netmail.ParseAddress(from); err != nil {
		faults = append(faults, models.Fault{Field: "--smtp-from", Message: "give the sender of the alerts, such as referee@shop.example"})
	}
	server.from = from
	return server, faults
}

func parseMailServer(address string) (MailServer, bool) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Hostname() == "" || strings.Trim(parsed.Path, "/")+parsed.Fragment != "" {
		return MailServer{}, false
	}
	// Many servers offer CRAM-MD5 and cannot check it, so over TLS the plain ways go first.
	usualPort, security := "587", mail.WithTLSPolicy(mail.TLSMandatory)
	logins := []mail.SMTPAuthType{mail.SMTPAuthPlain, mail.SMTPAuthLogin, mail.SMTPAuthAutoDiscover}
	switch parsed.Scheme {
	case "smtp":
	case "smtps":
		usualPort, security = "465", mail.WithSSL()
	case "smtp+insecure":
		usualPort, security = "25", mail.WithTLSPolicy(mail.NoTLS)
		logins = []mail.SMTPAuthType{mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc, mail.SMTPAuthAutoDiscover}
	default:
		return MailServer{}, false
	}
	port, err := strconv.ParseUint(cmp.Or(parsed.Port(), usualPort), 10, 16)
	server := MailServer{host: parsed.Hostname(), options: []mail.Option{security, mail.WithPort(int(port)), mail.WithTimeout(sendTimeout)}}
	if user := parsed.User.Username(); user != "" {
		server.password, _ = parsed.User.Password()
		server.logins, server.options = logins, append(server.options, mail.WithUsername(user))
	}
	if parsed.RawQuery != "" && !server.useOAuth(parsed.Query()) {
		return MailServer{}, false
	}
	return server, err == nil && port > 0
}

// useOAuth takes the password for a client's secret, and signs in with the tokens that it buys.
func (s *MailServer) useOAuth(query url.Values) bool {
	client := clientcredentials.Config{ClientID: query.Get("client_id"), ClientSecret: s.password, TokenURL: query.Get("token_url"), Scopes: query["scope"]}
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Timeout: sendTimeout})
	s.logins, s.tokens = []mail.SMTPAuthType{mail.SMTPAuthXOAUTH2}, client.TokenSource(ctx)
	return client.ClientID != "" && client.ClientSecret != "" && models.Origin(client.TokenURL) != ""
}

// deliver tries another way to sign in only where the server does not offer one, so that a wrong password counts once.
func (s MailServer) deliver(ctx context.Context, letter *mail.Msg, password string) (err error) {
	logins := s.logins
	if len(logins) == 0 {
		logins = []mail.SMTPAuthType{mail.SMTPAuthNoAuth}
	}
	for _, login := range logins {
		var client *mail.Client
		if client, err = mail.NewClient(s.host, append(slices.Clip(s.options), mail.WithSMTPAuth(login), mail.WithPassword(password))...); err != nil {
			return err
		}
		if err = client.DialAndSendWithContext(ctx, letter); !errors.Is(err, mail.ErrPlainAuthNotSupported) && !errors.Is(err, mail.ErrLoginAuthNotSupported) {
			break
		}
	}
	return err
}

func (s MailServer) send(ctx context.Context, to string, message Message) *Failure {
	if s.host == "" {
		return &Failure{Problem: noMailServer}
	}
	password := s.password
	if s.tokens != nil {
		token, err := s.tokens.Token()
		if err != nil {
			return &Failure{Problem: fmt.Sprintf("no token for the mail server was issued: %.300s", strings.ReplaceAll(oneLine(err.Error()), s.password, models.Masked))}
		}
		password = token.AccessToken
	}
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(letter.From(s.from), letter.To(to)); err != nil {
		return &Failure{Problem: oneLine(err.Error()), Final: true}
	}
	letter.Subject(oneLine(message.Subject))
	letter.SetMessageIDWithValue(message.ID + "@referee")
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(mail.TypeTextPlain, message.body()+"\n\n"+message.Link+"\n")

	// A server that takes the letter and then hangs up rudely has still taken it.
	err := s.deliver(ctx, letter, password)
	if err == nil || letter.IsDelivered() {
		return nil
	}
	problem := cmp.Or(networkProblem(err), "the mail server did not take it: "+oneLine(err.Error()))
	if password != "" {
		problem = strings.ReplaceAll(problem, password, models.Masked)
	}
	// A failed login is tried again, since a restart with the right password mends it.
	refusal, refused := errors.AsType[*mail.SendError](err)
	return &Failure{Problem: problem, Final: refused && refusal.Reason == mail.ErrSMTPRcptTo && refusal.ErrorCode() >= 550}
}
