package referee_test

import (
	"encoding/json"
	"encoding/pem"
	"net/http/httptest"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/refereetest"
)

// Every secret in this file has the word "hush" in it.
const gatedSite = `
base_url: https://shop.example
origins: [https://login.shop.example]
proxy: {url: "http://qa:hush%401@proxy.example:3128", bypass: [login.shop.example]}
headers: {X-Pass: hush2}
basic_auth: {username: qa, password: hush3}
health: {url: "/status?key=hush4"}
accounts:
  api:
    login: [{action: request, method: POST, url: /session, headers: {X-Key: hush5}, body: {password: hush6}}]
    storage_state:
      origins:
        - origin: https://shop.example
          indexedDB:
            - name: auth
              stores: [{name: users, records: [{key: hush7, value: {jwt: hush8}}, {keyEncoded: {d: hush9}, valueEncoded: [hush10]}]}]
`

func applyFile(t *testing.T, h *refereetest.Harness, file string) models.ProjectVersion {
	t.Helper()
	version, err := h.Service.ApplyProjectFile(t.Context(), refereetest.Project, []byte(file), "lead")
	ok(t, err)
	return version
}

func TestTheWayToTheSiteIsMaskedAndKept(t *testing.T) {
	h := refereetest.New(t)
	for proxy, masked := range map[string]string{
		"qa:hush%401@": "qa:********@", "hush1@": "********@", "hush1:@": "********:@", "qa:hush@1:2@": "qa:********@",
	} {
		file := strings.Replace(gatedSite, "qa:hush%401@", proxy, 1)
		applied := applyFile(t, h, file)
		equal(t, "proxy", applied.Project.Proxy.URL, "http://"+masked+"proxy.example:3128")
		shown := bundle.WriteProject(applied.Project)
		if strings.Contains(shown, "hush") {
			t.Errorf("a secret can be read in %s", shown)
		}
		equal(t, "version after applying what is shown", applyFile(t, h, shown).Version, applied.Version)

		want, err := bundle.ReadProject([]byte(file))
		ok(t, err)
		want.MaxPerDay++
		h.Change(t, func(p *models.Project) { p.MaxPerDay++ })
		equal(t, "project of a replay", replayedWith(t, h), want)
	}
}

func TestTheHistoryNamesAReplacedSecretAndShowsNone(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	applyFile(t, h, gatedSite)
	last := applyFile(t, h, strings.ReplaceAll(gatedSite, "hush", "hushed"))
	changes, err := h.Service.ProjectHistory(t.Context(), refereetest.Project, last.Version, 2)
	ok(t, err)
	equal(t, "replaced secrets", len(changes[0].Differences), strings.Count(gatedSite, "hush"))
	shown, err := json.Marshal(changes)
	ok(t, err)
	if strings.Contains(string(shown), "hush") {
		t.Errorf("a secret can be read in %s", shown)
	}
}

func TestSecretsAreGivenAgainForWhoeverCouldNewlyReadThem(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	server := httptest.NewTLSServer(nil)
	server.Close()
	authority := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	const records = "accounts.api.storage_state.origins[1].indexedDB[1].stores[1].records"
	request := []string{"accounts.api.login[1].headers.X-Key", "accounts.api.login[1].body"}
	site := []string{
		"headers.X-Pass", "basic_auth.password", "health.url", request[0], request[1],
		records + "[1].key", records + "[1].value", records + "[2].keyEncoded", records + "[2].valueEncoded",
	}
	for name, c := range map[string]struct {
		added  string
		edit   func(*models.Project)
		fields []string
	}{
		"another origin":     {"", func(p *models.Project) { p.Origins = []string{"https://other.example"} }, site},
		"another proxy":      {"", func(p *models.Project) { p.Proxy.URL = "http://other.example:3128" }, site},
		"its port":           {"", func(p *models.Project) { p.Proxy.URL += "1" }, append([]string{"proxy.url"}, site...)},
		"less bypassed":      {"", func(p *models.Project) { p.Proxy.Bypass = nil }, site},
		"any certificate":    {"", func(p *models.Project) { p.TLS.Insecure = true }, site},
		"an authority":       {"", func(p *models.Project) { p.TLS.CA = authority }, site},
		"another request":    {"", func(p *models.Project) { p.Accounts["api"].Login[0].URL = "/comments" }, request},
		"another page":       {"", func(p *models.Project) { p.Health.URL = "/search?" + models.Masked }, []string{"health.url"}},
		"no proxy":           {"", func(p *models.Project) { p.Proxy = models.Proxy{} }, nil},
		"more bypassed":      {"", func(p *models.Project) { p.Proxy.Bypass = []string{"shop.example"} }, nil},
		"fewer certificates": {"tls: {insecure: true}", func(p *models.Project) { p.TLS = models.TLS{CA: authority} }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			applyFile(t, h, gatedSite+c.added)
			_, err := h.Service.ChangeProject(t.Context(), refereetest.Project, "lead", c.edit)
			if c.fields == nil {
				ok(t, err)
				return
			}
			refused(t, err, models.ErrInvalid, c.fields...)
		})
	}
}

func TestAWebhooksQueryIsMaskedAlsoInWhatWasStoredBefore(t *testing.T) {
	h := refereetest.New(t, refereetest.NoWorkers)
	const file = "base_url: https://shop.example\nnotify: [{webhook: 'https://hooks.example/in?token=hush'}]"
	applied := applyFile(t, h, file)
	masked := applied.Project.Notify[0].Webhook
	if !models.Match("https://hooks.example/in?*/"+models.Masked, masked) || strings.Contains(masked, "hush") {
		t.Errorf("the address is shown as %s", masked)
	}
	equal(t, "version after applying what is shown", applyFile(t, h, bundle.WriteProject(applied.Project)).Version, applied.Version)

	// The last release stored it openly.
	_, sealed, err := h.Store.SealedProject(t.Context(), refereetest.Project)
	ok(t, err)
	applied.Project.Notify[0].Webhook = "https://hooks.example/in?token=hush"
	ok(t, h.Store.RewriteProjectVersion(t.Context(), applied, sealed))
	ok(t, h.Service.Install(t.Context(), false))
	stored, err := h.Store.Project(t.Context(), refereetest.Project)
	ok(t, err)
	equal(t, "address after the upgrade", stored.Project.Notify[0].Webhook, masked)
	equal(t, "version after applying the same file", applyFile(t, h, file).Version, applied.Version)
}
