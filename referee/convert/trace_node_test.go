//go:build node

package convert_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"referee/models"
	"referee/referee/convert"
)

const tracedPage = `<!doctype html><link rel="icon" href="data:,"><b data-testid="badge">0</b><a href="/" target="_blank">Again</a>
	<label>Size <select><option>Small<option>Large</select></label><label>Note <input></label><input type="password"><label>Gift <input type="checkbox"></label>
	<ul><li>Hose <button>Add</button></li><li><i>Rake</i> <button onclick="show(%d)">Add</button></li></ul>
	<button onclick="confirm('Sure?') && show('none')">Empty</button><script>const show = text => document.querySelector('b').textContent = text</script>`

func TestTheTracesOfFailedTestsAreImportedReplayedAndExported(t *testing.T) {
	t.Parallel()
	var added atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, tracedPage, added.Load()) }))
	defer site.Close()
	folder := newNodeFolder(t)
	folder.playwright(t, string(must(os.ReadFile("testdata/failing.spec.js"))(t)), "CONFIGURED_URL="+site.URL)
	project := models.NewProject(site.URL)
	importOf := func(test string) (convert.Imported, error) {
		traces := must(filepath.Glob(filepath.Join(string(folder), "test-results", "*-"+test, "trace.zip")))(t)
		if len(traces) != 1 {
			t.Fatalf("%s has the traces %q", test, traces)
		}
		return convert.Import{Project: project}.Playwright(must(os.ReadFile(traces[0]))(t))
	}

	for test, want := range map[string]string{"login": "types a password", "action": "failed in its call of click"} {
		if _, err := importOf(test); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "tulip") {
			t.Errorf("%s: got %v, want %q", test, err, want)
		}
	}
	var checks []models.Check
	for test, texts := range map[string][]string{
		"matchers": {"to.have.css is not a matcher", "toBeChecked({ checked: false })", "toContainText([/hose/i, 'Rake'])", "toHaveCount(0)", "toHaveURL('/')", `"locale": "de-DE"`},
		"tries":    {"A call of expect failed and the visit went on", "after the failure are left out"},
		"popup":    {`"action": "tab"`, `"accept": false`},
	} {
		imported := must(importOf(test))(t)
		wantTexts(t, string(imported.Bundle), texts...)
		checks = append(checks, checksOf(t, string(imported.Bundle), project)[0])
	}

	source := must(convert.Export{Project: project}.Playwright(checks...))(t)
	wantTexts(t, source, "page.getByRole('listitem').filter({ has: page.getByText('Rake') }).getByRole('button')", "await expect(page.getByTestId('badge')).toHaveText('1');")
	replay := replayer(t, project)
	for _, want := range []models.Result{models.ResultReproduced, models.ResultHeld} {
		_, said := newNodeFolder(t).playwright(t, source)
		for _, check := range checks {
			if got := replay(check); got.Result != want {
				t.Errorf("%s: the replay is %s (%s), want %s", check.Bundle.Title, got.Result, got.Message, want)
			}
			if failure := said[check.Bundle.Title]; (failure == "") != (want == models.ResultHeld) || failure != "" && !strings.Contains(failure, `Expected: "1"`) {
				t.Errorf("%s: the exported test says %q, where the replay is %s", check.Bundle.Title, failure, want)
			}
		}
		added.Store(1)
	}
}
