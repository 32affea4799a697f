package handlers_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/judge"
	"referee/referee/replay"
	"referee/views"
	"referee/web/browsertest"
	"referee/web/webtest"
)

const shopperPassword = "tulips-in-March"

// siteWithALogin has a cart whose button sends the password along, gets a 500 and throws.
func siteWithALogin() http.Handler {
	site := http.NewServeMux()
	site.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("session"); err != nil {
			fmt.Fprint(w, `<!doctype html><form method="post" action="/login"><input name="pass" type="password"><button>Sign in</button></form>`)
			return
		}
		fmt.Fprint(w, `<!doctype html><style>h1 { color: teal }</style><h1>Cart</h1><input type="hidden" value="a-csrf-value"><button id="add">Add to cart</button><script>
			async function addToCart() {
				const answer = await fetch('/api/cart', { method: 'POST', body: JSON.stringify({ item: 'rake', token: 'for-the-api-only' }) });
				if (!answer.ok) throw new TypeError('the cart is undefined');
			}
			document.getElementById('add').onclick = addToCart</script>`)
	})
	site.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("pass") == shopperPassword {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "0123456789abcdef", HttpOnly: true})
		}
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	site.HandleFunc("POST /api/cart", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no stock row for rake, session 0123456789abcdef", http.StatusInternalServerError)
	})
	return site
}

func projectWithALogin(address, password, more string) string {
	return fmt.Sprintf(`base_url: %s
accounts:
  shopper: {login: [goto /, 'fill [name=pass] "%s"', click button], signed_in: "#add"}
  admin: {headers: {X-Admin: not-needed-for-this}}
%s`, address, password, more)
}

func startWithABrowser(t *testing.T) (*webtest.Server, *browsertest.Tab, *judge.Judge) {
	pool, err := replay.NewPool(replay.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	server, tab := webtest.Start(t, judge.New(pool)), browsertest.Start(t).NewTab(t)
	tab.Open(server.SignInURL(t, models.RoleLead))
	return server, tab, judge.New(pool)
}

func TestTheFirstHour(t *testing.T) {
	t.Parallel()
	site := httptest.NewTLSServer(siteWithALogin())
	defer site.Close()
	server, tab, _ := startWithABrowser(t)
	tab.Fill("name", "Shop")
	tab.Fill("base_url", site.URL)
	tab.Follow("Create the project")

	tab.Follow("Look at the site")
	tab.Sees("#first-steps .banner", "certificate")
	tab.Follow("Trust its certificate")
	tab.Click("Accept any certificate")
	tab.Follow("Save")
	tab.Follow("First steps")
	tab.Sees("#first-steps", "The settings have changed since this was tried.")
	tab.Follow("Look at the site")
	tab.Sees("#first-steps > .done", "It got there.")
	if width := tab.Eval(`(picture => picture.decode().then(() => picture.naturalWidth))(document.querySelector(".site-picture img"))`); width != "1280" {
		t.Errorf("the screenshot is %s pixels wide", width)
	}

	for _, tried := range []struct{ password, says string }{{"a wrong one", "Check the account"}, {shopperPassword, "It got there."}} {
		server.Apply(t, "shop", projectWithALogin(site.URL, tried.password, "tls: {insecure: true}"))
		tab.Reload()
		tab.Follow("Sign in as shopper")
		tab.Sees("#first-steps > :nth-child(2)", tried.says)
	}
}

func TestEvidenceSparesADeveloperTheReproduction(t *testing.T) {
	site := httptest.NewServer(siteWithALogin())
	defer site.Close()
	server, tab, replayer := startWithABrowser(t)
	server.Apply(t, "shop", projectWithALogin(site.URL, shopperPassword, ""))
	finding := server.Judged(t, "shop", "title: Adding throws\nsetup: {account: shopper}\nsteps: [goto /, 'click #add']\nrule: no-js-error")
	page, lead := views.FindingURL(finding.ID), server.Person(t, models.RoleLead)

	tab.Open(server.URL + page)
	tab.Sees(".steps li", "Click “Add to cart” click #add")
	tab.Sees("#causes", "TypeError: the cart is undefined\nat HTMLButtonElement.addToCart ("+site.URL)
	const call = "/api/cart\n{\"item\":\"rake\",\"token\":\"[secret]\"}\n\nAnswered 500\nno stock row for rake, session [secret]"
	tab.Sees("#causes", "POST "+site.URL+call)
	if ticket, err := server.Service.TicketMarkdown(t.Context(), finding.ID); err != nil || !strings.Contains(ticket, call) || !strings.Contains(ticket, "addToCart") {
		t.Errorf("the ticket lacks the stack or the answer (%v):\n%s", err, ticket)
	}

	runs := webtest.Decode[struct{ Items []models.FindingRun }](t, lead.Get(t, "/api/v1"+page+"/runs"), http.StatusOK)
	trace := fileIn(t, lead.Get(t, runs.Items[0].Verdict.Attempts[0].Evidence.Trace).Body, "trace.trace")
	if !strings.Contains(trace, `["BUTTON",{"id":"add"},"Add to cart"]`) || !strings.Contains(trace, "color: teal") || strings.Contains(trace, "a-csrf-value") {
		t.Errorf("the trace does not have the page as it should: %.200s…%s", trace, trace[max(0, len(trace)-1500):])
	}

	// The two files are all that the command needs, once the one secret is set.
	file := filepath.Join(t.TempDir(), "shop.yaml")
	if err := os.WriteFile(file, []byte(lead.Get(t, tab.Eval(`document.querySelector("[href$='/project']").href`)).Body), 0o600); err != nil {
		t.Fatal(err)
	}
	const variable = "SECRET_SHOPPER_LOGIN_2_VALUE"
	if _, err := bundle.LoadProject(file, site.URL); err == nil || !strings.Contains(err.Error(), variable+" is not set") {
		t.Errorf("with no variable set, the project file gives %v", err)
	}
	t.Setenv(variable, shopperPassword)
	project, err := bundle.LoadProject(file, site.URL)
	if err != nil {
		t.Fatal(err)
	}
	entries, err := bundle.ReadFor([]byte(lead.Get(t, page+"/bundle").Body), project, "cli")
	if err != nil || entries[0].Err != nil {
		t.Fatal(err, entries)
	}
	if run, err := replayer.Replay(t.Context(), judge.Case{Project: project, Check: entries[0].Check}, judge.Options{}); err != nil || run.Count(models.ResultReproduced) < 3 {
		t.Errorf("the downloads give %+v (%v)", run, err)
	}
}

func fileIn(t *testing.T, packed, name string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	content, err := fs.ReadFile(archive, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
