package convert_test

import (
	"strings"
	"testing"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/convert"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func checksOf(t *testing.T, bundles string, project models.Project) []models.Check {
	t.Helper()
	var checks []models.Check
	for _, entry := range must(bundle.ReadFor([]byte(bundles), project, "test"))(t) {
		checks = append(checks, must(entry.Check, entry.Err)(t))
	}
	return checks
}

func wantTexts(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("no %q in:\n%s", text, got)
		}
	}
}

func TestATestHasTheHelpersThatItNeedsAndNoOthers(t *testing.T) {
	project := models.NewProject("https://shop.example")
	checks := checksOf(t, `{title: Sort, steps: ["goto https://shop.example/a?b"], rule: sorted-ascending, observe: {values: {selector: .price, as: numbers}}}`, project)
	got := must(convert.Export{Project: project}.Playwright(checks...))(t)
	wantTexts(t, got, "openPage(page, '/a?b')", "seen.values = await readNumbers(page.locator('.price'));", "expect(nonDecreasing(seen.values), ",
		// These come from the engine's page script.
		"  function seenText(", "  function itemOf(", "  function inShownOrder(")
	if strings.Contains(got, "outliers") || strings.Contains(got, "chooseOption") {
		t.Errorf("it has helpers that it does not need:\n%s", got)
	}
}

func TestSecretsBecomeEnvironmentVariables(t *testing.T) {
	project := must(bundle.ReadProject([]byte(`base_url: https://shop.example
accounts:
  staff:
    login: ["goto /in?token=hush1", "goto /in/hush7", 'fill [name=user] "hush2"', 'fill [name=pass] "hush3"']
    headers: {X-Key: hush4}
    basic_auth: {username: sam, password: hush5}
    storage_state: {cookies: [{name: id, value: hush6, domain: shop.example}]}`)))(t)
	checks := checksOf(t, "{title: Throws, setup: {account: staff}, steps: [goto /], rule: no-js-error}", project)
	got := must(convert.Export{Project: project, Variables: map[string]string{"hush3": "SHOP_PASSWORD", "hush7": "LINK"}}.Playwright(checks...))(t)
	wantTexts(t, got, "variables SHOP_PASSWORD, STAFF_BASIC_PASSWORD, STAFF_BASIC_USER, STAFF_LOGIN_URL, STAFF_LOGIN_URL_2, STAFF_STORAGE_STATE, STAFF_USER, STAFF_X_KEY_HEADER.")
	if strings.Contains(got, "hush") {
		t.Errorf("a secret is in the test:\n%s", got)
	}
}

func TestTheWayToTheSiteIsCarriedOrSaidNotToBe(t *testing.T) {
	project := must(bundle.ReadProject([]byte(`base_url: https://shop.example
proxy: {url: "http://hush1:hush2@proxy.example:3128"}
headers: {X-Pass: hush3}
basic_auth: {username: hush4, password: hush5}
health: {url: "/status?key=hush6"}
accounts:
  api: {login: [{action: request, method: POST, url: /in, headers: {X-Key: hush7}, body: hush8}], reuse_login: true}`)))(t)
	project.TLS.CA = "a certificate"
	checks := checksOf(t, "{title: Throws, steps: [account api, goto /], rule: no-js-error}", project)
	export := convert.Export{Project: project}
	got := must(export.Playwright(checks...))(t)
	header, _, _ := strings.Cut(got, "import ")
	wantTexts(t, header, "// tls.ca is not carried", "// reuse_login is not carried",
		"API_LOGIN_BODY, API_LOGIN_X_KEY_HEADER, HEALTH_URL, PROXY_PASSWORD, PROXY_USER, SITE_BASIC_PASSWORD, SITE_BASIC_USER, SITE_X_PASS_HEADER.")
	wantTexts(t, header, export.Omissions(checks...)...)
	if strings.Contains(got, "hush") {
		t.Errorf("a secret is in the test:\n%s", got)
	}
}

func TestFreshValuesAreJoinedToTextsThatStayTexts(t *testing.T) {
	project := models.NewProject("https://shop.example")
	checks := checksOf(t, `{title: Create, fresh: {name: word}, condition: title == name,
steps: ["goto https://shop.example/new/{{name}}", {action: fill, selector: "label={{name}}", value: "it'{{name}}' {{other}}"}]}`, project)
	wantTexts(t, must(convert.Export{Project: project}.Playwright(checks...))(t),
		`openPage(page, '/new/' + fresh.name, `, `getByLabel(fresh.name)`, `'it\'' + fresh.name + '\' {{other}}'`, "seen.title === seen.name")
}

func TestWhatHasNoTranslationIsRefused(t *testing.T) {
	project := models.NewProject("https://shop.example")
	for rest, want := range map[string]string{
		`steps: [goto /], condition: 'title.reverse() == "a"'`:                                             "reverse() has no translation",
		`steps: [goto /], condition: 'title.matches(url)'`:                                                 "a pattern that is not written out",
		`steps: [goto /], condition: '{"a": true}["a"]'`:                                                   "a value in braces",
		`steps: [goto /, select "Large"], rule: no-js-error`:                                               "no click comes before it",
		`steps: [goto /], condition: step_ms < 900`:                                                        "step_ms has no translation",
		`steps: [goto /], observe: {days: {selector: time, as: dates}}, condition: size(days) > 0`:         "days reads dates",
		`steps: [goto /, {action: click, selector: a, optional: true}, select "Large"], rule: no-js-error`: "before it is optional",
		`steps: [goto /, press é], rule: no-js-error`:                                                      "use a type step",
	} {
		_, err := convert.Export{Project: project}.Playwright(checksOf(t, "{title: Odd, "+rest+"}", project)...)
		if models.KindOf(err) != models.ErrInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", rest, err, want)
		}
	}
}
