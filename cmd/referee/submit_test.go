package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"referee/cmd/referee/internal/cli"
	"referee/models"
	"referee/referee/refereetest"
	"referee/web/webtest"
)

const cartBundle = "title: The cart throws\nsteps: [goto /cart]\nrule: no-js-error\n"

// pointAtServer starts a server with the project shop, and sets the variables of its lead.
func pointAtServer(t *testing.T) (*webtest.Server, *refereetest.Replayer) {
	t.Helper()
	replayer := &refereetest.Replayer{}
	server := webtest.Start(t, replayer)
	server.Apply(t, "shop", "name: Shop\nbase_url: "+refereetest.BaseURL)
	token, err := server.Access.CreateToken(t.Context(), models.Principal{Name: "lead", Role: models.RoleLead})
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("REFEREE_URL", server.URL+"/")
	t.Setenv("REFEREE_TOKEN", token)
	t.Chdir(t.TempDir())
	return server, replayer
}

func TestSubmitSendsTheGoodBundlesAndPlacesTheBadOnes(t *testing.T) {
	pointAtServer(t)
	writeInput(t, "found/a.yaml", cartBundle+"---\n"+cartBundle+"notes: x\n---\n"+strings.Replace(cartBundle, "no-js-error", "vat-line", 1))
	got := runCommand(t, priceBundle("Free rake", "0"), "submit", "shop", "found", "missing.yaml", "-", "--wait", "--json")

	verdicts := got.verdicts(t)
	if got.code != cli.ExitBadInput || len(verdicts) != 2 || verdicts[0].Title != "The cart throws" || verdicts[1].Title != "Free rake" || verdicts[1].K != 3 {
		t.Errorf("got %+v, want exit code 2 and the two good bundles judged, in order", got)
	}
	for _, want := range []string{"found/a.yaml:8: notes: ", "found/a.yaml:10: rule: ", "missing.yaml: cannot be read"} {
		if !strings.Contains(got.stderr, want) {
			t.Errorf("standard error lacks %q:\n%s", want, got.stderr)
		}
	}
}

func TestSubmitHasEmptyBundlesKeptAsRejected(t *testing.T) {
	server, _ := pointAtServer(t)
	for _, step := range []string{"click", "{action: click}"} {
		got := runCommand(t, strings.Replace(cartBundle, "/cart", "/cart, "+step, 1), "submit", "shop", "-")
		if got.code != cli.ExitBadInput || got.stdout != "" || !strings.Contains(got.stderr, "standard input:2: steps[2]") {
			t.Errorf("%s gave %+v, want its fault and no finding", step, got)
		}
	}
	if counts, err := server.Store.CountFindings(t.Context(), "shop"); err != nil || counts[models.StateRejected] != 2 {
		t.Errorf("the server has %v (%v), want 2 rejected findings", counts, err)
	}
}

func TestSubmitWaitsAndExitsAsCheckDoes(t *testing.T) {
	server, replayer := pointAtServer(t)
	for _, test := range []struct {
		marks string
		code  int
		says  string
	}{
		{"RRR", cli.ExitFailed, "QUEUE  The cart throws  standard input:1"},
		{"HHH", 0, server.URL + "/findings/2"},
		{"BBB", cli.ExitUndecided, "no element matches"},
		{"EEE", cli.ExitUndecided, "the site is down"},
	} {
		replayer.Always(test.marks)
		unseen := strings.Replace(cartBundle, "/cart", "/cart/"+test.marks, 1)
		if got := runCommand(t, unseen, "submit", "shop", "-", "--wait"); got.code != test.code || !strings.Contains(got.stdout, test.says) {
			t.Errorf("%s gave %+v, want %d and %q", test.marks, got, test.code, test.says)
		}
	}
}

func TestApplyFillsInVariables(t *testing.T) {
	server, _ := pointAtServer(t)
	writeInput(t, "project.yaml", "name: Shop\nbase_url: https://${SHOP_HOST}\n")
	if got := runCommand(t, "", "apply", "new", "project.yaml"); got.code != cli.ExitBadInput || !strings.Contains(got.stderr, "project.yaml:2: base_url: ") {
		t.Errorf("with the variable unset, got %+v", got)
	}
	t.Setenv("SHOP_HOST", "staging.shop.example")
	got := runCommand(t, "", "apply", "new", "project.yaml")
	if stored, err := server.Store.Project(t.Context(), "new"); got.code != 0 || err != nil || stored.Project.BaseURL != "https://staging.shop.example" {
		t.Errorf("got %+v, and %+v (%v) is stored", got, stored, err)
	}
}

func TestClientsSayWhatIsWrongInOneLine(t *testing.T) {
	pointAtServer(t)
	stranger := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusFound))
	defer stranger.Close()
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()

	for _, test := range []struct {
		variable, command string
		code              int
		says              string
	}{
		{"REFEREE_TOKEN=", "submit shop -", cli.ExitBadInput, "referee token create"},
		{"REFEREE_TOKEN=referee_unknown", "submit shop -", cli.ExitFailed, "the token is not known"},
		{"REFEREE_URL=" + stranger.URL, "submit shop -", cli.ExitFailed, "answered 302, but not as Referee does"},
		{"REFEREE_URL=" + hangsUp.URL, "submit shop - --wait", cli.ExitUndecided, "cannot reach " + hangsUp.URL},
		{"", "submit shpo -", cli.ExitFailed, "shpo"},
		{"", "submit finding.yaml", cli.ExitBadInput, "name a file"},
		{"", "apply project.yaml shop", cli.ExitBadInput, "cannot name a project"},
		{"", "token create --role admin", cli.ExitBadInput, "agent, viewer, reviewer or lead"},
		{"", "token crate", cli.ExitBadInput, "crate"},
	} {
		t.Run(test.command, func(t *testing.T) {
			if name, value, set := strings.Cut(test.variable, "="); set {
				t.Setenv(name, value)
			}
			got := runCommand(t, cartBundle+"---\n"+cartBundle, strings.Fields(test.command)...)
			if got.code != test.code || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, test.says) {
				t.Errorf("got %+v, want %d and one line with %q", got, test.code, test.says)
			}
		})
	}
}
