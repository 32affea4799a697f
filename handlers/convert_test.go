package handlers_test

import (
	"bytes"
	"html"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"referee/models"
	"referee/views"
	"referee/web/webtest"
)

func uploadFlow(t *testing.T, client webtest.Client, flow, rule, observe string) webtest.Response {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", "flow.json")
	_, _ = file.Write([]byte(flow))
	_, _, _ = form.WriteField("rule", rule), form.WriteField("observe", observe), form.Close()
	return client.With("Content-Type", form.FormDataContentType()).Do(t, http.MethodPost, "/projects/shop/import", body.String())
}

func TestImportARecording(t *testing.T) {
	t.Parallel()
	const flow = `{"title": "Unsorted", "steps": [{"type": "navigate", "url": "https://shop.example/list"}, {"type": "waitForExpression", "expression": "<b>"}]}`
	shop := startShop(t)
	lead := shop.Person(t, models.RoleLead)
	wantPage(t, lead.Get(t, "/projects/shop/import"), http.StatusOK, "sorted-ascending (reads values)")
	wantPage(t, shop.Person(t, models.RoleViewer).Get(t, "/projects/shop/import"), http.StatusOK, "may not submit")
	wantPage(t, uploadFlow(t, lead, flow, "sorted-ascending", ""), http.StatusUnprocessableEntity, "needs it", flow)

	shown := uploadFlow(t, lead, flow, "sorted-ascending", "values=numbers:.price\r\n")
	wantPage(t, shown, http.StatusOK, "Step 2 (waitForExpression) is left out")
	bundle := html.UnescapeString(regexp.MustCompile(`(?s)<textarea[^>]*>(.*)</textarea>`).FindStringSubmatch(shown.Body)[1])
	spoilt := strings.Replace(bundle, `"goto"`, `"go"`, 1)
	wantPage(t, lead.PostForm(t, "/projects/shop/import/submit", url.Values{"bundle": {spoilt}}), http.StatusUnprocessableEntity, spoilt)

	submitted := lead.PostForm(t, "/projects/shop/import/submit", url.Values{"bundle": {bundle}})
	wantPage(t, submitted, http.StatusSeeOther)
	wantPage(t, lead.Get(t, submitted.Header.Get("Location")), http.StatusOK, "Unsorted", "goto /list", ".price", "waitForExpression")
}

func TestDownloadAPlaywrightTest(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	viewer, page := shop.Person(t, models.RoleViewer), views.FindingURL(shop.judged(t, "cart").ID)
	wantPage(t, viewer.Get(t, page), http.StatusOK, page+"/playwright")
	got := viewer.Get(t, page+"/playwright")
	wantPage(t, got, http.StatusOK, "test('The cart throws'", "seen.js_errors.length === 0")
	if disposition := got.Header.Get("Content-Disposition"); !strings.HasSuffix(disposition, `.spec.js"`) {
		t.Errorf("it is sent as %s", disposition)
	}

	odd := shop.Judged(t, "shop", "title: Odd\nsteps: [goto /odd]\ncondition: title.reverse() == title")
	got = viewer.Get(t, views.FindingURL(odd.ID)+"/playwright")
	if got.Status != http.StatusSeeOther || !strings.Contains(got.Header.Get("Set-Cookie"), "no+translation") {
		t.Errorf("got %d with %v", got.Status, got.Header)
	}
}

func TestImportAPlaywrightTrace(t *testing.T) {
	t.Parallel()
	// It is larger than any other form may be.
	trace := `{"version":10,"type":"context-options","browserName":"chromium","title":"adds"}
{"type":"before","callId":"1","class":"Frame","method":"goto","params":{"url":"http://localhost:3000/list"}}
{"type":"screencast-frame","sha1":"` + strings.Repeat("a", 2<<20) + `"}
`
	const typesPassword = `{"type":"before","callId":"2","class":"Frame","method":"fill","params":{"selector":"#password","value":"tulip-42"}}`
	lead := startShop(t).Person(t, models.RoleLead)
	wantPage(t, uploadFlow(t, lead, trace, "no-js-error", ""), http.StatusOK, `"url": "/list"`)
	refused := uploadFlow(t, lead, trace+typesPassword, "no-js-error", "")
	if wantPage(t, refused, http.StatusUnprocessableEntity, "types a password"); strings.Contains(refused.Body, "tulip") {
		t.Error("the page shows the password")
	}
}
