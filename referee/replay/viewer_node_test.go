//go:build node

package replay_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"referee/models"
)

// Playwright's own viewer is opened on a trace, by a replay.
func TestTheTraceViewerOpensOurTrace(t *testing.T) {
	const viewer = "../../scripts/node/node_modules/playwright-core/lib/vite/traceViewer"
	if _, err := os.Stat(viewer); err != nil {
		t.Fatalf("run `make test-node`, which installs Playwright: %v", err)
	}
	shop := serve(t, routes{"/": page(`<script>console.error('no price'); fetch('/stock')</script>`), "/stock": status(500)})
	job := jobFor(t, models.NewProject(shop.URL), steps(`out == ""`, "goto /", briefly("click", "#buy")[0]))
	job.Film = true
	packed, err := record(t, job).Trace("The shop", true)
	if err != nil {
		t.Fatal(err)
	}
	files := http.NewServeMux()
	files.Handle("/", http.FileServer(http.Dir(viewer)))
	files.Handle("/trace.zip", reply("application/zip", string(packed)))
	server := httptest.NewServer(files)
	defer server.Close()

	waitFor := func(selector string) string {
		return "  - {action: wait_for, timeout_ms: 30000, selector: '" + selector + "'}\n"
	}
	got := record(t, jobFor(t, models.NewProject(server.URL), "rule: no-js-error\nsteps:\n  - goto /?trace="+server.URL+"/trace.zip\n"+
		waitFor("text=click #buy")+"  - click role=treeitem >> text=goto /\n"+waitFor(`iframe.snapshot-visible >> img[src^="data:image/jpeg"]`)+
		"  - 'click role=treeitem >> text=click #buy'\n"+waitFor(`iframe.snapshot-visible >> p#out >> text=untouched`)+
		"  - click text=Console\n"+waitFor("text=no price")+
		"  - click text=Network\n"+waitFor("text=stock")+
		"  - click text=Errors\n"+waitFor("text=no element matches #buy"))).Attempt
	if got.Result != models.ResultHeld {
		t.Errorf("got %s at step %d: %s %v", got.Result, got.Step, got.Message, got.Signals)
	}
}
