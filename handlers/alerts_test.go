package handlers_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/notify/notifytest"
	"referee/referee/refereetest"
	"referee/web/webtest"
)

const (
	criticalCart = "name: Garden shop\nbase_url: https://shop.example\nsurfaces: [{name: cart, match: /cart*, critical: true}]\n"
	nobodyIsTold = "Nobody can be told"
)

func TestTheBannerStaysUntilSomeoneAcknowledges(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t, &refereetest.Replayer{})
	server.Apply(t, "shop", criticalCart)
	server.Apply(t, "other", criticalCart)
	server.Judged(t, "shop", "title: <b>Throws</b>\nsteps: [goto /cart]\nrule: no-js-error\n")
	server.Judged(t, "shop", "title: Fails\nsteps: [goto /cart]\nrule: no-server-error\n")
	reviewer, token := server.Person(t, models.RoleReviewer), server.Token(t, models.RoleReviewer, "")
	banners := func() int {
		return strings.Count(reviewer.Get(t, "/projects/shop/filed").Body, ">Acknowledge</button>")
	}

	var open struct{ Items []models.Alert }
	if err := json.Unmarshal([]byte(token.Get(t, "/api/v1/projects/shop/alerts?state=open").Body), &open); err != nil || len(open.Items) != 2 || banners() != 2 {
		t.Fatalf("%d banners for %+v: %v", banners(), open, err)
	}
	if page := reviewer.Get(t, "/projects/shop/alerts").Body; !strings.Contains(page, "&lt;b&gt;Throws") || !strings.Contains(page, nobodyIsTold) {
		t.Errorf("the list of alerts is %s", page)
	}
	acknowledge := func(project string, alert models.Alert) string {
		return fmt.Sprintf("/projects/%s/alerts/%d/acknowledge", project, alert.ID)
	}
	if got := token.Do(t, http.MethodPost, "/api/v1"+acknowledge("other", open.Items[0]), ""); got.Status != http.StatusNotFound || banners() != 2 {
		t.Errorf("through another project: %d", got.Status)
	}
	if got := token.Do(t, http.MethodPost, "/api/v1"+acknowledge("shop", open.Items[0]), ""); !strings.Contains(got.Body, `"acknowledged_by":"reviewer"`) || banners() != 1 {
		t.Errorf("through the API: %d %s", got.Status, got.Body)
	}
	got := reviewer.PostForm(t, acknowledge("shop", open.Items[1]), url.Values{"return": {"/projects/shop/filed"}})
	if got.Header.Get("Location") != "/projects/shop/filed" || banners() != 0 {
		t.Errorf("through the page: %d %v, and %d banners are left", got.Status, got.Header, banners())
	}
}

func TestChannelsAreEditedAndTested(t *testing.T) {
	t.Parallel()
	const tab = "/projects/shop/settings/alerts"
	server, slack := webtest.Start(t, nil), notifytest.HTTP(t)
	server.Apply(t, "shop", criticalCart)
	lead := server.Person(t, models.RoleLead)
	warned := func() bool { return strings.Contains(lead.Get(t, "/projects/shop/queue").Body, nobodyIsTold) }
	stored := func() models.Project {
		version, err := server.Store.Project(t.Context(), "shop")
		if err != nil {
			t.Fatal(err)
		}
		return version.Project
	}

	refused := lead.PostForm(t, tab, url.Values{"notify[1].slack": {""}, "notify[3].email": {"qa@shop.example, nobody"}, scheduleName: {"0"}})
	if page := html.UnescapeString(refused.Body); refused.Status != http.StatusUnprocessableEntity ||
		!strings.Contains(page, `value="qa@shop.example, nobody"`) || !strings.Contains(page, "In entry 2: is not an e-mail address") {
		t.Errorf("a bad address: %d %s", refused.Status, page)
	}
	lead.PostForm(t, tab, url.Values{"notify[3].email": {"qa@shop.example"}, scheduleName: {"12"}})
	if project := stored(); project.Recheck.EveryHours != 12 || len(project.Notify) != 1 || !warned() {
		t.Errorf("with e-mail but no mail server the project is %+v, and the warning %t", project, warned())
	}

	lead.PostForm(t, tab, url.Values{"notify[1].email": {""}, "notify[2].slack": {slack.URL + "/the-secret"}, scheduleName: {"12"}})
	masked := stored().Notify[0].Slack
	lead.PostForm(t, tab, url.Values{"notify[1].slack": {masked}, scheduleName: {"6"}})
	test := url.Values{"channel": {"slack"}, "address": {masked}}
	lead.PostForm(t, tab+"/test", test)
	if got := slack.Next(t); got.To != "/the-secret" || !strings.Contains(got.Body, "A test from Referee") || warned() {
		t.Errorf("Slack got %+v, and the warning is %t", got, warned())
	}

	slack.Answer(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	lead.PostForm(t, tab+"/test", test)
	if page := lead.Get(t, tab).Body; !strings.Contains(page, "410 Gone") || strings.Contains(page, "the-secret") || !warned() {
		t.Errorf("after a failed test the page is %s", page)
	}
	if got := lead.PostForm(t, tab+"/test", url.Values{"channel": {"webhook"}, "address": {slack.URL}}); got.Status != http.StatusUnprocessableEntity {
		t.Errorf("a test of an address that is no channel: %d", got.Status)
	}
}

const scheduleName = "recheck.every_hours"
