//go:build node

package convert_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"referee/cmd/referee/shop"
	"referee/docs/examples"
	"referee/models"
	"referee/referee/bundle"
	"referee/referee/convert"
	"referee/referee/judge"
	"referee/referee/replay"
)

// nodeFolder is a place for scripts that import the pinned packages.
type nodeFolder string

func newNodeFolder(t *testing.T) nodeFolder {
	t.Helper()
	modules := must(filepath.Abs("../../scripts/node/node_modules"))(t)
	folder := nodeFolder(t.TempDir())
	if _, err := os.Stat(modules); err != nil || os.Symlink(modules, filepath.Join(string(folder), "node_modules")) != nil {
		t.Fatalf("the Node packages cannot be used (%v); run make test-node", err)
	}
	folder.write(t, "package.json", `{"type": "module"}`)
	for _, script := range []string{"playwright.config.js", "puppeteer.js"} {
		folder.write(t, script, string(must(os.ReadFile("testdata/"+script))(t)))
	}
	return folder
}

func (f nodeFolder) write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(string(f), name), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func (f nodeFolder) node(t *testing.T, env []string, args ...string) []byte {
	t.Helper()
	browser := must(replay.FindBrowser(os.Getenv("REFEREE_BROWSER")))(t)
	command := exec.CommandContext(t.Context(), "node", args...)
	command.Dir, command.Env = string(f), slices.Concat(os.Environ(), env, []string{"REFEREE_BROWSER=" + browser})
	// Playwright exits with 1 for the tests that ought to fail, so callers go by what was written.
	output, _ := command.CombinedOutput()
	return output
}

// playwright runs the tests of a file, and returns the result of each by its title, and what it said.
func (f nodeFolder) playwright(t *testing.T, source string, env ...string) (results map[string]models.Result, said map[string]string) {
	t.Helper()
	f.write(t, "finding.spec.js", source)
	output := f.node(t, env, "node_modules/@playwright/test/cli.js", "test")
	var report struct {
		Tests []struct {
			Name     string   `xml:"name,attr"`
			Failures []string `xml:"failure"`
			Errors   []string `xml:"error"`
		} `xml:"testsuite>testcase"`
	}
	written, _ := os.ReadFile(filepath.Join(string(f), "report.xml"))
	if err := xml.Unmarshal(written, &report); err != nil || len(report.Tests) == 0 {
		t.Fatalf("Playwright ran nothing (%v): %s", err, output)
	}
	results, said = map[string]models.Result{}, map[string]string{}
	for _, test := range report.Tests {
		said[test.Name] = strings.Join(slices.Concat(test.Failures, test.Errors), "\n")
		switch {
		case said[test.Name] == "":
			results[test.Name] = models.ResultHeld
		case strings.Contains(said[test.Name], "Error: Should hold"):
			results[test.Name] = models.ResultReproduced
		default:
			results[test.Name] = models.ResultBlocked
		}
	}
	return results, said
}

func startShop(t *testing.T, release shop.Release) models.Project {
	t.Helper()
	site := must(shop.Start(shop.Config{}))(t)
	t.Cleanup(site.Close)
	if err := site.Deploy(t.Context(), release); err != nil {
		t.Fatal(err)
	}
	return must(bundle.ReadProject(site.ProjectFile()))(t)
}

// replayer makes single attempts in Referee's own engine.
func replayer(t *testing.T, project models.Project) func(models.Check) models.Attempt {
	pool := must(replay.NewPool(replay.Config{Slots: 1}))(t)
	t.Cleanup(pool.Close)
	once := judge.Options{Pace: func(sofar models.Run) judge.Pace { return []judge.Pace{judge.Another, judge.Stop}[len(sofar.Attempts)] }}
	return func(check models.Check) models.Attempt {
		return must(judge.New(pool).Replay(t.Context(), judge.Case{Project: project, Check: check}, once))(t).Attempts[0]
	}
}

func TestExportedTestsAreRedOnTheBuggyShopAndGreenOnTheFixedOne(t *testing.T) {
	// The examples by number: real bugs, and then a third party's error and a signed-in page, which hold throughout.
	bugs, sound := strings.Fields("01 02 03 04 05 06 07 08 09 11 12"), strings.Fields("16 20")
	for _, release := range []shop.Release{shop.Buggy, shop.Fixed} {
		project := startShop(t, release)
		var checks []models.Check
		want := map[string]models.Result{}
		for _, file := range must(examples.Findings())(t) {
			if number := filepath.Base(file.Name)[:2]; slices.Contains(bugs, number) || slices.Contains(sound, number) {
				check := checksOf(t, string(file.Content), project)[0]
				checks, want[check.Bundle.Title] = append(checks, check), models.ResultHeld
				if release == shop.Buggy && slices.Contains(bugs, number) {
					want[check.Bundle.Title] = models.ResultReproduced
				}
			}
		}
		source := must(convert.Export{Project: project}.Playwright(checks...))(t)
		got, said := newNodeFolder(t).playwright(t, source, "SHOPPER_USER=shopper", "SHOPPER_PASS=mulch-and-marigolds")
		if len(got) != len(bugs)+len(sound) {
			t.Errorf("%s shop: %d tests ran", release, len(got))
		}
		for title, result := range want {
			if got[title] != result {
				t.Errorf("%s shop, %s: got %q, want %s\n%s", release, title, got[title], result, said[title])
			}
		}
	}
}

func TestExportedTestsAgreeWithReplays(t *testing.T) {
	site := httptest.NewServer(http.FileServer(http.Dir("testdata/site")))
	defer site.Close()
	project := models.NewProject(site.URL)
	checks := checksOf(t, string(must(os.ReadFile("testdata/agreement.yaml"))(t)), project)
	// With no base URL of its own, the file takes that of Playwright's configuration.
	got, said := newNodeFolder(t).playwright(t, must(convert.Export{}.Playwright(checks...))(t), "CONFIGURED_URL="+site.URL)
	attempt := replayer(t, project)
	for _, check := range checks {
		title := check.Bundle.Title
		want := models.Result(strings.Fields(title)[0])
		if replayed := attempt(check); got[title] != want || replayed.Result != want {
			t.Errorf("%s: the test gave %q and the replay %+v\n%s", title, got[title], replayed, said[title])
		}
	}
}

func TestAnExportedTestDoesNotTakeAVirtualListsWindowForTheList(t *testing.T) {
	site := httptest.NewServer(http.FileServer(http.Dir("testdata/site")))
	defer site.Close()
	project := models.NewProject(site.URL)
	checks := checksOf(t, "{title: Rows, steps: [goto /scrolling.html], observe: {rows: {selector: .row, as: count}}, condition: rows < 20}", project)
	_, said := newNodeFolder(t).playwright(t, must(convert.Export{Project: project}.Playwright(checks...))(t))
	wantTexts(t, said["Rows"], "Error: The list draws its rows only as they are scrolled to")
}

func TestAnExportedTestKeepsTheGatesHeaderFromAnotherHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "document.title += ' and [%s]'", r.Header.Get("X-Pass"))
	}))
	defer other.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved.js" {
			http.Redirect(w, r, other.URL, http.StatusFound)
			return
		}
		fmt.Fprintf(w, `<!doctype html><title>%s</title><script src="/moved.js"></script>`, r.Header.Get("X-Pass"))
	}))
	defer site.Close()
	project := models.NewProject(site.URL)
	project.Headers = map[string]string{"X-Pass": "hush"}
	checks := checksOf(t, `{title: Gate, steps: [goto /], condition: 'title == "hush and []"'}`, project)
	got, said := newNodeFolder(t).playwright(t, must(convert.Export{Project: project}.Playwright(checks...))(t), "SITE_X_PASS_HEADER=hush")
	if got["Gate"] != models.ResultHeld {
		t.Error(said["Gate"])
	}
}

func TestAnImportedFlowEndsWherePuppeteerDoes(t *testing.T) {
	const endState = ".cart-line > a, [data-testid=line-total], [data-testid=total]"
	project := startShop(t, shop.Fixed)
	flow := bytes.ReplaceAll(must(os.ReadFile("testdata/shop-flow.json"))(t), []byte("http://shop.example"), []byte(project.BaseURL))
	folder := newNodeFolder(t)
	folder.write(t, "flow.json", string(flow))
	output := folder.node(t, nil, "puppeteer.js", "flow.json", endState)
	var theirs struct {
		URL   string
		Texts []string
	}
	if err := json.Unmarshal(output, &theirs); err != nil || len(theirs.Texts) != 5 {
		t.Fatalf("Puppeteer did not end with two products in the cart (%v): %s", err, output)
	}

	imported := must(convert.Import{Condition: "size(cart) > 0", Observe: []string{"cart=texts:" + endState}}.Recorder(flow))(t)
	ours := replayer(t, project)(checksOf(t, string(imported.Bundle), project)[0])
	if got, want := fmt.Sprint(ours.URL, ours.Observed["cart"].Texts), fmt.Sprint(theirs.URL, theirs.Texts); got != want || imported.Warnings != nil {
		t.Errorf("got %s, want %s; %s %q", got, want, ours.Message, imported.Warnings)
	}
}
