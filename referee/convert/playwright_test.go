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
		"  function seenText(", "  const isReadable = ", "  function isForScreenReaders(", "  function isStruckThrough(",
		"  function languageOf(", "  function controlOf(", "  const collapse = ")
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

func TestWhatHasNoTranslationIsRefused(t *testing.T) {
	project := models.NewProject("https://shop.example")
	for rest, want := range map[string]string{
		`steps: [goto /], condition: 'title.reverse() == "a"'`: "reverse() has no translation",
		`steps: [goto /], condition: 'title.matches(url)'`:     "a pattern that is not written out",
		`steps: [goto /], condition: '{"a": true}["a"]'`:       "a value in braces",
		`steps: [goto /, select "Large"], rule: no-js-error`:   "no click comes before it",
		`steps: [goto /, press é], rule: no-js-error`:          "use a type step",
	} {
		_, err := convert.Export{Project: project}.Playwright(checksOf(t, "{title: Odd, "+rest+"}", project)...)
		if models.KindOf(err) != models.ErrInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", rest, err, want)
		}
	}
}
