//go:build programs

package programs

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/notify"
)

func TestMailpitTakesMailOverTLS(t *testing.T) {
	folder, lender := t.TempDir(), httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certificateFile := writeFile(t, folder, "certificate.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	keyFile := writeFile(t, folder, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	t.Setenv("SSL_CERT_FILE", certificateFile)

	for scheme, demand := range map[string]string{"smtp": "--smtp-require-starttls", "smtps": "--smtp-require-tls"} {
		t.Run(scheme, func(t *testing.T) {
			smtp, web := freeAddress(t), freeAddress(t)
			serve(t, web, exec.Command(program(t, "MAILPIT"), "--smtp", smtp, "--listen", web, "--disable-version-check", "--smtp-disable-rdns", demand,
				"--database", t.TempDir()+"/mail.db", "--smtp-tls-cert", certificateFile, "--smtp-tls-key", keyFile,
				"--smtp-auth-file", writeFile(t, folder, "logins", "referee:hush")))
			send := func(password string) *notify.Failure {
				server, _ := notify.NewMailServer(scheme+"://referee:"+password+"@"+smtp, "referee@shop.example")
				to := models.Destination{Medium: models.MediumEmail, Address: "qa@shop.example"}
				return notify.Sender{Mail: server}.Send(t.Context(), to, notify.Message{ID: "msg_1", Subject: "Größe <b>", Lines: []string{"The checkout answers 500"}})
			}
			if failure := send("hush"); failure != nil {
				t.Fatal(failure)
			}
			if failure := send("wrong"); failure == nil || !strings.Contains(failure.Problem, "535") {
				t.Errorf("a wrong password gives %+v", failure)
			}
			answer, err := http.Get("http://" + web + "/api/v1/message/latest")
			must(t, err)
			defer answer.Body.Close()
			var letter struct{ Subject, Text, HTML string }
			must(t, json.NewDecoder(answer.Body).Decode(&letter))
			if letter.Subject != "Größe <b>" || !strings.Contains(letter.Text, "The checkout answers 500") || letter.HTML != "" {
				t.Errorf("got %+v", letter)
			}
		})
	}
}
