package handlers_test

import (
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	markup "golang.org/x/net/html"

	"referee/models"
	"referee/referee/bundle"
	"referee/web/webtest"
)

const fullProject = `
name: Garden shop
base_url: https://shop.example
origins: [https://login.shop.example]
third_party: [widgets.example]
ignore_requests: ["*/poll*"]
weights: {metamorphic: 0.80}
surfaces: [{name: pay, match: /pay*, critical: true, thresholds: {file: 0.9}}, {name: cart, match: /cart*}]
observe: {prices: {selector: .price, as: numbers, attribute: data-price, early: true}}
rules: [{id: vat, match: /cart, observe: {vat: {selector: "#vat", as: visible}}, given: "true", condition: vat, severity: critical, prior: 0.8}]
tls: {insecure: true}
proxy: {url: "http://qa:hush@proxy.example:3128", bypass: [localhost]}
headers: {X-Pass: hush, X-Empty: ""}
basic_auth: {username: qa, password: hush}
block: [events.example]
ignore_errors: ["*slow init*"]
overlays: [{when: "#consent", click: text=Accept}, {when: .chat, click: .chat .close}]
test_id: data-test
health: {url: "/status?key=hush", contains: "ok "}
accounts:
  shopper: {login: [goto /login, 'fill [name=pass] "first-secret"'], signed_in: text=Sign out, reuse_login: true}
  stored:
    storage_state:
      origins: [{origin: "https://shop.example", indexedDB: [{name: auth, stores: [{name: users, records: [{key: 1, value: {jwt: hush}}]}]}]}]
scan: {start: [/], pages: 5, depth: 0, rate: 0.5, exclude: [/admin*], account: shopper, skip_rules: [vat],
  observe: {items: {selector: li, as: texts}}, sort: {selector: select, ascending: Up, descending: Down}, on_deploy: true}
reset: {url: /test/reset}
`

func (s shop) settings(t *testing.T) models.ProjectVersion {
	t.Helper()
	current, err := s.Store.Project(t.Context(), "shop")
	if err != nil {
		t.Fatal(err)
	}
	return current
}

// fieldsOn returns what a browser would post from a page, with the changes given as names and values in turn.
func fieldsOn(t *testing.T, page webtest.Response, changes ...string) url.Values {
	t.Helper()
	document, err := markup.Parse(strings.NewReader(page.Body))
	if err != nil {
		t.Fatal(err)
	}
	fields := url.Values{}
	for node := range document.Descendants() {
		attrs := attributesOf(node)
		switch name := attrs.Get("name"); {
		case node.Data == "input" && (attrs.Get("type") != "checkbox" || attrs.Has("checked")), name == "previewed":
			fields.Set(name, attrs.Get("value"))
		case node.Data == "textarea" && node.FirstChild != nil:
			fields.Set(name, strings.ReplaceAll(node.FirstChild.Data, "\n", "\r\n"))
		case node.Data == "textarea" && name != "":
			fields.Set(name, "")
		case node.Data == "option" && attrs.Has("selected"):
			fields.Set(attributesOf(node.Parent).Get("name"), attrs.Get("value"))
		}
	}
	for i := 0; i < len(changes); i += 2 {
		fields.Set(changes[i], changes[i+1])
	}
	return fields
}

func attributesOf(node *markup.Node) url.Values {
	attrs := url.Values{}
	for _, attr := range node.Attr {
		attrs.Set(attr.Key, attr.Val)
	}
	return attrs
}

// saveForm posts a form, and confirms its preview if it gets one.
func saveForm(t *testing.T, lead webtest.Client, path string, fields url.Values) webtest.Response {
	t.Helper()
	got := lead.PostForm(t, path, fields)
	if strings.Contains(got.Body, `name="previewed"`) {
		return lead.PostForm(t, path, fieldsOn(t, got))
	}
	return got
}

func editPage(t *testing.T, lead webtest.Client, page string, changes ...string) webtest.Response {
	t.Helper()
	path := "/projects/shop/" + page
	return saveForm(t, lead, path, fieldsOn(t, lead.Get(t, path), changes...))
}

func wantFaultAt(t *testing.T, got webtest.Response, field, words string) {
	t.Helper()
	fault := regexp.MustCompile(`id="` + regexp.QuoteMeta(field) + `-help"><p class="field-error"[^>]*>([^<]*)`).FindStringSubmatch(got.Body)
	if got.Status < http.StatusBadRequest || fault == nil || !strings.Contains(html.UnescapeString(fault[1]), words) {
		t.Errorf("got %d with no fault %q at %s: %q", got.Status, words, field, regexp.MustCompile(`role="alert">.{0,200}`).FindAllString(got.Body, -1))
	}
}

func startFullShop(t *testing.T) (shop, webtest.Client) {
	t.Helper()
	t.Parallel()
	shop := startShop(t)
	shop.Apply(t, "shop", fullProject)
	return shop, shop.Person(t, models.RoleLead)
}

func TestAnUntouchedFormChangesNothing(t *testing.T) {
	shop, lead := startFullShop(t)
	before := shop.settings(t)
	for _, page := range []string{"settings", "settings/site", "settings/observations", "settings/scan", "settings/review", "settings/alerts", "settings/jira", "settings/file", "rules/edit?rule=vat"} {
		if got := editPage(t, lead, page); got.Status >= http.StatusBadRequest {
			t.Errorf("%s: got %d", page, got.Status)
		}
		if diff := cmp.Diff(before, shop.settings(t)); diff != "" {
			t.Fatalf("%s: %s", page, diff)
		}
	}
	wantPage(t, shop.Person(t, models.RoleViewer).Get(t, "/projects/shop/settings"), http.StatusOK, "Read only.", `value="0.85"`)
}

func TestAFaultIsShownAtItsField(t *testing.T) {
	shop, lead := startFullShop(t)
	before := shop.settings(t).Version
	for _, test := range []struct{ page, field, value, faultAt, says string }{
		{"settings", "thresholds.queue", "half", "", "a number"},
		{"settings", "thresholds.file", "NaN", "", "a number"},
		{"settings", "thresholds.file", "85", "", "1"},
		{"settings", "thresholds.file", "0,4", "", "is above file"},
		{"settings", "weights.business", "2", "", "1"},
		{"settings", "replays.max", "2.5", "", "whole number"},
		{"settings", "surfaces[2].match", "cart", "", "start with /"},
		{"settings", "surfaces[3].name", "new", "surfaces[3].match", "pattern"},
		{"settings/site", "base_url", "shop.example", "", "full http"},
		{"settings/site", "base_url", "https://other.example", "accounts", "new address"},
		{"settings/site", "third_party", "a.example\n\nhttps://b.example", "", "entry 2"},
		{"settings/site", "accounts", "shopper: {login: [jump]}", "", "not an action"},
		{"settings/site", "accounts", "shopper: [", "", ""},
		{"settings/site", "tls.ca", "ca.pem", "", "certificate itself"},
		{"settings/site", "proxy.url", "proxy.example", "", "http or https"},
		{"settings/site", "proxy.url", "http://qa:********@other.example:3128", "", "new address"},
		{"settings/site", "proxy.url", "http://other.example:3128", "headers", "through a proxy"},
		{"settings/site", "proxy.bypass", "*.example", "", "not a host"},
		{"settings/site", "headers", "X-Pass: 1\nX-Other", "", "entry 2: write a name"},
		{"settings/site", "headers", "X-Pass: 1\nX-Pass: 2", "", "twice"},
		{"settings/site", "headers", "X Pass: 1", "", "name of a header"},
		{"settings/site", "basic_auth.username", "", "", "missing"},
		{"settings/site", "block", "shop.example", "", "own origin"},
		{"settings/site", "overlays[2].click", "[", "", ""},
		{"settings/site", "overlays[3].when", "#new", "overlays[3].click", "missing"},
		{"settings/site", "test_id", "data test", "", "attribute"},
		{"settings/site", "health.url", "https://other.example/status", "", "first-party"},
		{"settings/site", "name", "a\x00b", "", "NUL"},
		{"settings/observations", "observe[1].selector", "[", "", ""},
		{"settings/observations", "observe[1].name", "two words", "", ""},
		{"settings/observations", "observe[2].name", "prices", "", "of its own"},
		{"settings/scan", "scan.pages", "0", "", "above 0"},
		{"settings/scan", "scan.account", "shoper", "", "shopper"},
		{"settings/scan", "scan.observe[1].name", "things", "", "No rule"},
		{"settings/file", "file", "base_url: https://shop.example\ntreshold: 1", "", "Line 2"},
		{"rules/edit?rule=vat", "condition", "vta", "", "vat"},
		{"rules/edit?rule=vat", "observe[1].as", "", "", "Choose"},
		{"rules/edit?rule=vat", "prior", "0.99", "", "0.9"},
		{"rules/edit", "id", "no-js-error", "", "has this id"},
	} {
		got := editPage(t, lead, test.page, test.field, test.value)
		if test.faultAt == "" {
			test.faultAt = test.field
		}
		wantFaultAt(t, got, test.faultAt, test.says)
		if kept := strings.ReplaceAll(fieldsOn(t, got).Get(test.field), "\r", ""); kept != test.value && test.says != "NUL" {
			t.Errorf("%s came back as %q, not as %q", test.field, kept, test.value)
		}
	}
	if after := shop.settings(t).Version; after != before {
		t.Errorf("%d faulty forms were saved", after-before)
	}
}

func TestTheWayToTheSiteIsEditedAndRolledBack(t *testing.T) {
	shop, lead := startFullShop(t)
	const path = "/projects/shop/settings/site"
	before := shop.settings(t)
	fields := fieldsOn(t, lead.Get(t, path),
		"tls.insecure", "", "proxy.url", "", "proxy.bypass", "", "headers", "X-Pass: ********\r\nCookie: a=b:c",
		"basic_auth.username", "gate", "block", "a.example\r\nb.example:81", "ignore_errors", "", "test_id", "data-qa", "health.contains", "up",
		"overlays[1].when", "", "overlays[1].click", "", "overlays[3].when", "#tour", "overlays[3].click", "text=Skip")
	want := shop.settings(t).Project
	want.TLS, want.Proxy, want.IgnoreErrors = models.TLS{}, models.Proxy{}, nil
	want.Headers = map[string]string{"X-Pass": models.Masked, "Cookie": models.Masked}
	want.BasicAuth.Username, want.TestID, want.Health.Contains = "gate", "data-qa", "up"
	want.Block = []string{"a.example", "b.example:81"}
	want.Overlays = []models.Overlay{want.Overlays[1], {When: "#tour", Click: "text=Skip"}}

	wantPage(t, lead.PostForm(t, path, fields), http.StatusSeeOther)
	wantPage(t, editPage(t, lead, "settings/site"), http.StatusSeeOther)
	saved := shop.settings(t)
	if diff := cmp.Diff(want, saved.Project); diff != "" || saved.Version != before.Version+1 {
		t.Errorf("version %d: %s", saved.Version, diff)
	}
	wantPage(t, editPage(t, lead, "settings/roll-back?to=2"), http.StatusSeeOther)
	if diff := cmp.Diff(before.Project, shop.settings(t).Project); diff != "" {
		t.Errorf("after rolling back: %s", diff)
	}
}

func TestOnlyWhatWasPreviewedIsSaved(t *testing.T) {
	shop, lead := startFullShop(t)
	const path = "/projects/shop/settings"
	first := lead.PostForm(t, path, fieldsOn(t, lead.Get(t, path), "thresholds.file", "0.8", "surfaces[1].remove", "true"))
	second := lead.PostForm(t, path, fieldsOn(t, first, "thresholds.file", "0.95"))
	wantPage(t, second, http.StatusOK, "not saved yet", "Filing becomes unreachable.", "surfaces.pay")
	if got := shop.settings(t).Project.Thresholds.File; got != 0.85 {
		t.Fatalf("a preview has saved %v", got)
	}
	wantPage(t, lead.PostForm(t, path, fieldsOn(t, second)), http.StatusSeeOther)
	if got := shop.settings(t).Project; got.Thresholds.File != 0.95 || len(got.Surfaces) != 1 || got.Surfaces[0].Name != "cart" {
		t.Errorf("saved %+v", got)
	}
}

func TestLeadsWhoSaveAtOnceLoseNothing(t *testing.T) {
	shop, lead := startFullShop(t)
	const path = "/projects/shop/settings/site"
	opened := lead.Get(t, path)
	edits := map[string]string{"name": "Plant shop", "reset.url": "/wipe", "third_party": "ads.example", "ignore_requests": "*/feed"}
	var saves sync.WaitGroup
	for field, value := range edits {
		fields := fieldsOn(t, opened, field, value)
		saves.Go(func() { lead.PostForm(t, path, fields) })
	}
	saves.Wait()
	stored := fieldsOn(t, lead.Get(t, path))
	if maps.DeleteFunc(edits, func(field, value string) bool { return stored.Get(field) == value }); len(edits) > 0 {
		t.Fatalf("lost %v", edits)
	}

	late := lead.PostForm(t, path, fieldsOn(t, opened, "name", "Seed shop"))
	wantFaultAt(t, late, "name", "changed this to Plant shop")
	if name := shop.settings(t).Project.Name; late.Status != http.StatusConflict || name != "Plant shop" {
		t.Fatalf("got %d, and the name is %q", late.Status, name)
	}
	wantPage(t, lead.PostForm(t, path, fieldsOn(t, late)), http.StatusSeeOther)
	if got := shop.settings(t).Project; got.Name != "Seed shop" || got.Reset.URL != "/wipe" {
		t.Errorf("saving again left %+v", got)
	}
}

func TestRollingBackRestoresSecretsAndShowsNone(t *testing.T) {
	shop, lead := startFullShop(t)
	shop.Apply(t, "shop", strings.Replace(fullProject, "first-secret", "second-secret", 1))
	const path = "/projects/shop/settings/roll-back?to=2"
	stale := lead.Get(t, path)
	wantPage(t, stale, http.StatusOK, "accounts.shopper.login[2].value", "another secret")
	wantPage(t, editPage(t, lead, "settings/site", "name", "Plant shop"), http.StatusSeeOther)
	refused := lead.PostForm(t, path, fieldsOn(t, stale))
	wantPage(t, refused, http.StatusConflict, "in the meantime", "Plant shop")
	wantPage(t, lead.PostForm(t, path, fieldsOn(t, refused)), http.StatusSeeOther)

	// A file that changes nothing, secrets included, makes no version.
	shop.Apply(t, "shop", fullProject)
	current := shop.settings(t)
	if current.Version != 5 || current.Author != "lead" {
		t.Errorf("got version %d by %s", current.Version, current.Author)
	}
	for _, page := range []string{"history", "site", "file", "download", "roll-back?to=3"} {
		if got := lead.Get(t, "/projects/shop/settings/"+page); got.Status != http.StatusOK || regexp.MustCompile(`(first|second)-secret|hush`).MatchString(got.Body) {
			t.Errorf("%s: got %d: %s", page, got.Status, got.Body)
		}
	}
	downloaded, err := bundle.ReadProject([]byte(lead.Get(t, "/projects/shop/settings/download").Body))
	if diff := cmp.Diff(current.Project, downloaded); err != nil || diff != "" {
		t.Errorf("the download differs (%v): %s", err, diff)
	}
}

func TestADeletedRuleLeavesNothingThatNamesIt(t *testing.T) {
	shop, lead := startFullShop(t)
	wantPage(t, lead.PostForm(t, "/projects/shop/rules/switch", url.Values{"rule": {"vat"}, "off": {"true"}}), http.StatusSeeOther)
	const path = "/projects/shop/rules/edit?rule=vat"
	opened := lead.Get(t, path)
	wantPage(t, saveForm(t, lead, path, fieldsOn(t, opened, "delete", "true")), http.StatusSeeOther)
	if got := shop.settings(t).Project; len(got.Rules)+len(got.RulesOff)+len(got.Scan.SkipRules) > 0 {
		t.Errorf("left %+v", got)
	}
	wantPage(t, lead.PostForm(t, path, fieldsOn(t, opened)), http.StatusUnprocessableEntity, "has deleted this rule")
}
