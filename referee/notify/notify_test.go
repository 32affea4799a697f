package notify

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"mime/quotedprintable"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"strings"
	"testing"
	"time"

	"referee/models"
	"referee/referee/notify/notifytest"
)

func awkwardMessage() Message {
	return Message{
		ID: "msg_1", Purpose: models.PurposeAlert, Project: "shop", Link: "https://referee.example/findings/7",
		Subject: "Größe <!channel>\r\nBcc: other@shop.example",
		Lines:   []string{"<https://other.example|click> *bold* \x1b[2J\x00", strings.Repeat("&", 5000)},
		Alert:   models.Alert{ID: 3, Rule: "no-js-error", Findings: []int64{7}},
	}
}

func TestSlackTextStaysText(t *testing.T) {
	inbox := notifytest.HTTP(t)
	if failure := (Sender{}).Send(t.Context(), models.Destination{Medium: models.MediumSlack, Address: inbox.URL}, awkwardMessage()); failure != nil {
		t.Fatal(failure)
	}
	var got slackMessage
	if err := json.Unmarshal([]byte(inbox.Next(t).Body), &got); err != nil || len(got.Blocks) != 4 {
		t.Fatalf("%+v: %v", got, err)
	}
	if got.Text != "Größe &lt;!channel&gt; Bcc: other@shop.example" {
		t.Errorf("the text is %q", got.Text)
	}
	for _, block := range got.Blocks[:3] {
		if text := block.Text; text.Type != "plain_text" || strings.ContainsAny(text.Text, "<>\x1b\x00") || len(text.Text) > 3000 {
			t.Errorf("a block is %.200v", text)
		}
	}
	if link := got.Blocks[3].Text.Text; link != "<https://referee.example/findings/7|Open in Referee>" {
		t.Errorf("the link is %q", link)
	}
}

func TestWebhookIsSigned(t *testing.T) {
	const secret = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3"
	key, _ := models.WebhookKey(secret)
	if got := signature(key, "msg_1", "1700000000", []byte(`{"a":1}`)); got != "v1,WUgAXU8H0NQ1/7M+TtMwKma2b74a3/TCgekiM3YUdN8=" {
		t.Errorf("the signature of the known message is %s", got)
	}
	inbox := notifytest.HTTP(t)
	if failure := (Sender{}).Send(t.Context(), models.Destination{Medium: models.MediumWebhook, Address: inbox.URL, Secret: secret}, awkwardMessage()); failure != nil {
		t.Fatal(failure)
	}
	got := inbox.Next(t)
	if want := signature(key, "msg_1", got.Header.Get("Webhook-Timestamp"), []byte(got.Body)); got.Header.Get("Webhook-Signature") != want ||
		got.Header.Get("Webhook-Id") != "msg_1" || !strings.HasPrefix(got.Body, `{"type":"alert.raised"`) || !strings.Contains(got.Body, `"findings":[7]`) {
		t.Errorf("received %v %.300s", got.Header, got.Body)
	}
}

func TestFailuresOverHTTP(t *testing.T) {
	const path = "/services/T0/B0/the-secret"
	inbox, closed := notifytest.HTTP(t), httptest.NewServer(nil)
	closed.Close()
	for _, test := range []struct {
		medium models.Medium
		status int
		body   string
		want   Failure
	}{
		{models.MediumSlack, 404, "no_service", Failure{"the receiver answered 404 Not Found (no_service)", true, 0}},
		{models.MediumSlack, 429, "", Failure{"the receiver answered 429 Too Many Requests", false, 30 * time.Second}},
		{models.MediumSlack, 500, "cannot POST " + path, Failure{"the receiver answered 500 Internal Server Error", false, 0}},
		{models.MediumSlack, 0, "", Failure{"the connection was refused", false, 0}},
		{models.MediumWebhook, 404, "", Failure{"the receiver answered 404 Not Found", false, 0}},
		{models.MediumWebhook, 410, "", Failure{"the receiver answered 410 Gone", true, 0}},
		{models.MediumWebhook, 307, "", Failure{"the receiver answered 307 Temporary Redirect", false, 0}},
	} {
		inbox.Answer(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			if test.status == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "30")
			}
			w.WriteHeader(test.status)
			_, _ = io.WriteString(w, test.body)
		})
		to := models.Destination{Medium: test.medium, Address: inbox.URL + path}
		if test.status == 0 {
			to.Address = closed.URL + path
		}
		if got := (Sender{}).Send(t.Context(), to, awkwardMessage()); got == nil || *got != test.want {
			t.Errorf("%s %d: %+v, want %+v", test.medium, test.status, got, test.want)
		}
	}
}

func mailTo(t *testing.T, server, recipient string) *Failure {
	t.Helper()
	settings, faults := NewMailServer(server, "Referee <referee@shop.example>")
	if len(faults) > 0 {
		t.Fatal(faults)
	}
	return Sender{Mail: settings}.Send(t.Context(), models.Destination{Medium: models.MediumEmail, Address: recipient}, awkwardMessage())
}

func TestMailArrives(t *testing.T) {
	inbox := notifytest.SMTP(t)
	if failure := mailTo(t, inbox.URL, "qa@shop.example"); failure != nil {
		t.Fatal(failure)
	}
	got := inbox.Next(t)
	letter, err := mail.ReadMessage(strings.NewReader(got.Body))
	if err != nil {
		t.Fatal(err)
	}
	subject, _ := new(mime.WordDecoder).DecodeHeader(letter.Header.Get("Subject"))
	if got.To != "qa@shop.example" || subject != "Größe <!channel> Bcc: other@shop.example" || letter.Header.Get("Bcc") != "" {
		t.Errorf("to %s with the subject %q and %v", got.To, subject, letter.Header)
	}
	body, _ := io.ReadAll(quotedprintable.NewReader(letter.Body))
	if !strings.HasPrefix(letter.Header.Get("Content-Type"), "text/plain") || !strings.Contains(string(body), "/findings/7") || strings.ContainsAny(string(body), "\x1b\x00") {
		t.Errorf("the body is %.200q", body)
	}
}

func TestFailuresOfMail(t *testing.T) {
	server := notifytest.SMTP(t).URL
	for _, test := range []struct {
		server, to, want string
		final            bool
	}{
		{server, "unknown@shop.example", "no such mailbox", true},
		{server, "busy@shop.example", "try again later", false},
		{strings.Replace(server, notifytest.Password, "hunter2", 1), "qa@shop.example", "wrong password " + models.Masked, false},
		{strings.Replace(server, "+insecure", "", 1), "qa@shop.example", "STARTTLS", false},
	} {
		if got := mailTo(t, test.server, test.to); got == nil || got.Final != test.final || !strings.Contains(got.Problem, test.want) {
			t.Errorf("%+v, want %q", got, test.want)
		}
	}
}

func TestBadMailSettings(t *testing.T) {
	for _, address := range []string{"", "mail.example:587", "https://mail.example", "smtp://me:hunter2/x@mail.example", "smtp://mail.example:99999"} {
		if _, faults := NewMailServer(address, "referee@shop.example"); len(faults) != 1 || faults[0].Field != "--smtp-url" || strings.Contains(faults[0].Message, "hunter2") {
			t.Errorf("%q: %v", address, faults)
		}
	}
	if _, faults := NewMailServer("smtps://mail.example", ""); len(faults) != 1 || faults[0].Field != "--smtp-from" {
		t.Errorf("no sender: %v", faults)
	}
}

func TestMailSignsInWithOAuth(t *testing.T) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if id, secret, _ := r.BasicAuth(); id != "app" || secret != "hush" || r.FormValue("scope") != "mail" {
			http.Error(w, `{"error": "invalid_client"}`, http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, `{"access_token": %q, "token_type": "Bearer"}`, notifytest.Password)
	}))
	defer issuer.Close()
	server := notifytest.SMTP(t).URL + "?client_id=app&scope=mail&token_url=" + issuer.URL
	if failure := mailTo(t, strings.Replace(server, notifytest.Password, "hush", 1), "qa@shop.example"); failure != nil {
		t.Error(failure)
	}
	if failure := mailTo(t, server, "qa@shop.example"); failure == nil || !strings.Contains(failure.Problem, "invalid_client") {
		t.Errorf("a wrong secret gives %+v", failure)
	}
}
