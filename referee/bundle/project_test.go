package bundle

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/models"
)

const shopProject = `name: Shop
base_url: https://shop.example
origins: [https://login.shop.example]
third_party: [Widgets.example, "localhost:9001"]
ignore_requests: ["*/poll*"]
thresholds: {file: "0.9"}
auto_file: false
max_per_day: 0
weights: {Metamorphic: 0.7}
surfaces: [{name: pay, match: /pay*, critical: true, thresholds: {queue: 0}}]
observe:
  prices_on_page: {selector: .price, as: numbers}
rules:
  - id: vat-line
    match: /cart
    observe: {vat: {selector: .vat, as: visible}, lines: {selector: .line, as: count, early: true}}
    given: lines > 0
    condition: vat
  - {id: badge, observe: {badge: {as: count}}, condition: badge == size(prices_on_page), severity: critical, prior: 0}
accounts:
  shopper:
    login: [goto /login, 'fill [name=pass] "${SHOP_PASSWORD}"']
    headers: {X-Key: abc}
    basic_auth: {username: sam, password: 007}
    storage_state:
      cookies: [{name: id, value: "1", domain: shop.example, expires: -1, httpOnly: true, sameSite: lax}]
      origins: [{origin: "https://shop.example", localStorage: [{name: k, value: ""}]}]
reset: {url: /test/reset}
jira: {url: "https://jira.example", project: SHOP, token: "********"}
notify: [{slack: "https://slack.example/********"}, {webhook: "https://hooks.example", secret: s}, {email: qa@shop.example}]
`

func writeFile(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestProjectDefaults(t *testing.T) {
	got, err := ReadProject([]byte("base_url: https://shop.example\nsurfaces: []\nrules: [{id: a, condition: 'true'}]"))
	want := models.NewProject("https://shop.example")
	want.Rules = []models.Rule{{ID: "a", Title: "a", Oracle: "specified", Condition: "true", Severity: "major", Prior: 0.7}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestProjectJSONReadsBackEqual(t *testing.T) {
	t.Setenv("SHOP_PASSWORD", "not for the API")
	want, err := ReadProject([]byte(shopProject))
	if err != nil {
		t.Fatal(err)
	}
	if want.AutoFile || want.MaxPerDay != 0 || want.Thresholds != (models.Thresholds{File: 0.9, Queue: 0.5}) ||
		want.Accounts["shopper"].Login[1].Value != "${SHOP_PASSWORD}" {
		t.Errorf("got %+v", want)
	}
	written, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var plain models.Project
	if err := json.Unmarshal(written, &plain); err != nil {
		t.Fatal(err)
	}
	again, err := ReadProject(written)
	if diff := cmp.Diff(want, plain) + cmp.Diff(want, again); diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestProjectFaults(t *testing.T) {
	for text, want := range map[string]string{
		"treshold: {}":            "treshold: *did you mean thresholds?",
		"thresholds: {file: 85}":  "thresholds.file: must be a number from 0 to 1",
		"thresholds: {file: 0.4}": "thresholds: queue (0.5) is above file (0.4)",
		"surfaces: [{match: /a, thresholds: {queue: 0.9}}]": "surfaces[1].thresholds: queue (0.9) is above",
		"surfaces: [{match: checkout}]":                     "surfaces[1].match: *must start with /",
		"replays: {max: 2}":                                 "replays.max: must be a number from 3",
		"origins: [https://a.example/login]":                "origins[1]: must be one origin",
		"third_party: [https://a.example]":                  "third_party[1]: *not a host",
		"ignore_requests: ['']":                             "ignore_requests[1]: is missing",
		"rules: [{id: no-js-error, condition: 'true'}]":     "rules[1].id: a built-in or an earlier rule",
		"rules: [{id: 'agent:x', condition: 'true'}]":       "rules[1].id: must be",
		"rules: [{id: a, condition: 'true', prior: 0.95}]":  "rules[1].prior: must be a number from 0 to 0.9",
		"rules: [{id: a, condition: vat}]":                  "rules[1].condition: vat is not known",
		"reset: {url: 'https://other.example/'}":            "reset.url: *not on a first-party origin",
		"accounts: {a: {}}":                                 "accounts.a: has no way to sign in",
		"accounts: {a: {storage_state: state.json}}":        "accounts.a.storage_state: must be the state itself",
		"notify: [{email: [nobody]}]":                       "notify[1].email[1]: is not an e-mail address",
		"notify: [{secret: a}]":                             "notify[1]: must have exactly one",
		"jira: {url: 'https://jira.example'}":               "jira.project: is missing",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := ReadProject([]byte("base_url: https://shop.example\n" + text))
			wantFaults(t, err, "2 "+want)
		})
	}
}

func TestFaultsNeverRepeatASecret(t *testing.T) {
	t.Setenv("WORD", "hunter2")
	for _, text := range []string{
		`accounts: {a: {login: ['fill a hunter2', 'hunter2', 'fill [a "hunter2 "b"', 'press hunter2', 'goto hunter2:x']}}`,
		`accounts: {a: {basic_auth: {username: sam, password: a,hunter2}}}`,
		`accounts: {a: {basic_auth: {username: sam, password: *hunter2}}}`,
		`accounts: {a: {headers: {Key: "hunter2\n!"}}}`,
		`notify: [{slack: hunter2}]`,
		`origins: ["https://sam:hunter2@a.example"]`,
		`max_per_day: ${WORD}`,
		`rules: [{id: a, condition: "${WORD}"}]`,
	} {
		_, err := LoadProject(writeFile(t, t.TempDir(), "project.yaml", text), "https://shop.example")
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestLoadProject(t *testing.T) {
	const password = "a\" 'b' #c\n\\n: ${OTHER} "
	t.Setenv("SHOP_PASSWORD", password)
	folder := t.TempDir()
	writeFile(t, folder, "state.json", `{"cookies": [{"name": "id", "value": "${KEPT}", "domain": "localhost"}], "origins": []}`)
	path := writeFile(t, folder, "project.yaml", `base_url: ${REFEREE_TEST_UNSET}
name: $${KEPT}
accounts: {a: {login: ['fill [name=pass] "${SHOP_PASSWORD}"'], storage_state: state.json}}`)

	got, err := LoadProject(path, "http://localhost:3000")
	want := models.NewProject("http://localhost:3000")
	want.Name = "${KEPT}"
	want.Accounts = map[string]models.Account{"a": {
		Login:        []models.Step{{Action: "fill", Selector: "[name=pass]", Value: password}},
		StorageState: models.StorageState{Cookies: []models.Cookie{{Name: "id", Value: "${KEPT}", Domain: "localhost"}}},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}

	_, err = LoadProject(path, "")
	wantFaults(t, err, "1 base_url: the environment variable REFEREE_TEST_UNSET is not set")
	for _, args := range [][2]string{{"", ""}, {"", "localhost:3000"}, {filepath.Join(folder, "gone.yaml"), ""}} {
		if _, err := LoadProject(args[0], args[1]); models.KindOf(err) != models.ErrInvalid {
			t.Errorf("%q: got %v", args, err)
		}
	}
}
