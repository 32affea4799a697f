package scan_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/referee/replay"
	"referee/referee/scan"
)

const signInForm = `<form method="post" action="/login"><input name="user"><input name="pass" type="password"><button>Sign in</button></form>`

func TestAScanLogsInOnceAndStartsWhereThatLands(t *testing.T) {
	t.Parallel()
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, signedOut := r.Cookie("session")
		switch {
		case r.Method == http.MethodPost:
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "open-sesame"})
			http.Redirect(w, r, "/desk", http.StatusSeeOther)
		case signedOut != nil, r.URL.Path == "/":
			show(w, signInForm+`<a href="/forgot-password">Forgotten?</a>`)
		default:
			show(w, `<a href="/a">A</a> <a href="/b">B</a> <a href="/c">C</a>`)
		}
	})
	report := site.scan(t, `accounts: {sam: {login: [goto /, 'fill [name=pass] "plums-and-pears"', press Enter]}}`+"\nscan: {account: sam}")
	if logins := site.times("POST /login"); logins != 1 || site.times("GET /c") != 1 || report.Coverage.Pages != 6 {
		t.Errorf("logged in %d times, and covered %+v", logins, report.Coverage)
	}

	_, err := scan.Run(t.Context(), referee, projectOf(t, site.URL, ""), quietly)
	if err == nil || !strings.Contains(err.Error(), "saw only a sign-in page; add an account") {
		t.Errorf("without an account, it ended with %v", err)
	}
}

func TestAPlainScanFollowsScriptLinksAndNeverWrites(t *testing.T) {
	t.Parallel()
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		// Like a server of plain files, it knows none of the application's routes.
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		show(w, `<script>function go(path, body) { history.pushState(null, '', path); document.querySelector('main').innerHTML = body; return false }</script>
			<main>
			<a href="#" onclick="return go('/team', '<p>Size: NaN</p>')">Team</a>
			<a href="/news" onclick="return go('/news', '<p>Due: Invalid Date</p>')">News</a>
			<a href="#" onclick="fetch('/likes', {method: 'POST'})">Like</a>
			<button onclick="fetch('/pressed')">Press</button></main>`)
	})
	report := site.scan(t, "")
	want := []string{"A garbled text on / after pressing “News”", "A garbled text on / after pressing “Team”"}
	if diff := cmp.Diff(want, titlesOf(report)); diff != "" {
		t.Error(diff)
	}
	site.requireReproduced(t, "", report)
	if site.times("POST") > 0 || site.times("GET /pressed") > 0 || report.Coverage.AvoidedControls != 1 {
		t.Errorf("asked for %v, and covered %+v", site.asked, report.Coverage)
	}
}

func TestVisitsGoToNewKindsOfPageBeforeMoreOfOneList(t *testing.T) {
	site := &scriptedSite{page: func(address string, seen *replay.Recording) {
		link := func(to string) { seen.Links = append(seen.Links, replay.Link{URL: base + to}) }
		parts := strings.Split(address, "/")
		switch seen.Inventory.Shape = parts[1]; {
		case address == "/":
			for i := range 100 {
				link(fmt.Sprintf("/plants/%c%c", 'a'+i/10, 'a'+i%10))
			}
			link("/help")
		case address == "/help":
			link("/contact")
		case parts[1] == "plants" && len(parts) == 3:
			link(address + "/reviews")
		case parts[1] == "plants":
			seen.Inventory.Shape = "reviews"
		}
	}}
	report, err := scan.Run(t.Context(), site, projectOf(t, base, "scan: {pages: 15}"), quietly)
	visited := strings.Join(site.visited, " ")
	if err != nil || !strings.Contains(visited, "/contact") || !strings.Contains(visited, "/reviews") || report.Coverage.Unvisited < 80 {
		t.Errorf("visited %s, and left %d (%v)", visited, report.Coverage.Unvisited, err)
	}
}
