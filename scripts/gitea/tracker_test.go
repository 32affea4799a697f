//go:build gitea

package gitea

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"referee/internal/giteatest"
	"referee/internal/trackertest"
	"referee/models"
)

func personOn(t *testing.T, gitea *giteatest.Site) trackertest.Person {
	return trackertest.Person{API: gitea.URL + "/api/v1/repos/gardener/seeds", Token: gitea.Token(t, "all"), Client: gitea.Client}
}

func TestABugsLifeInGiteaOutlastsKills(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><title>Cart</title><p>Cart</p><script>if (!%t) basket.open()</script>`, mended.Load())
	}))
	defer shop.Close()
	gitea := giteatest.New(t)
	person, proxy := personOn(t, gitea), trackertest.NewProxy(t, gitea.URL, gitea.Client.Transport)
	here := newWorkplace(t, gitea, fmt.Sprintf("base_url: %s\ntracker: {kind: gitea, url: %q, repo: gardener/seeds, token: %s, labels: [bug], webhook_secret: hook}",
		shop.URL, proxy.URL, gitea.Token(t, "write:issue", "read:repository", "read:user")))
	server := here.serve(t)

	// Gitea carries out a write, and the server is killed before it hears of that.
	killDuring := func(nth int, setOff func()) {
		t.Helper()
		killed, process := make(chan struct{}), server.process
		proxy.Fail(nth, func(_ http.ResponseWriter, forward func() *httptest.ResponseRecorder) {
			forward()
			_ = process.Process.Kill()
			close(killed)
		})
		setOff()
		<-killed
		_ = process.Wait()
		server = server.restart(t)
	}
	id := server.submit(t, "title: The cart throws\nsteps: [goto /cart]\nrule: no-js-error")
	server.until(t, id, "the verdict", func(f models.Finding) bool { return f.State == models.StateQueued })
	oneIssue := func(what string, comments int, state string) {
		t.Helper()
		giteatest.Await(t, what, func() (bool, string) {
			issues := person.Issues(t)
			if len(issues) != 1 {
				t.Fatalf("Gitea has %d issues", len(issues))
			}
			said := person.Comments(t, 1)
			return len(said) == comments && strings.Contains(said[comments-1], what) && issues[0].State == state, fmt.Sprint(issues[0].State, said)
		})
	}

	// The two labels are made first.
	killDuring(3, func() {
		server.call(t, http.MethodPost, fmt.Sprintf("/findings/%d/decision", id), `{"decision": "approve"}`)
	})
	oneIssue("is attached", 1, "open")

	mended.Store(true)
	killDuring(1, func() {
		person.Edit(t, 1, `{"state": "closed"}`)
		server.hook(t, "hook", `{"action": "closed", "issue": {"number": 1}}`)
	})
	fixed := server.until(t, id, "the fix", func(f models.Finding) bool { return f.State == models.StateFixed })
	if fixed.Decision.By != "Gitea" || fixed.Decision.Choice != models.ChoiceApprove {
		t.Errorf("the closing counts as %+v", fixed.Decision)
	}
	oneIssue("Fixed", 2, "closed")

	mended.Store(false)
	killDuring(1, func() { server.call(t, http.MethodPost, "/projects/gitea/deploys", "{}") })
	oneIssue("The bug is back", 3, "open")
}

func TestAPullRequestOnGiteaGetsOneComment(t *testing.T) {
	t.Parallel()
	gitea := giteatest.New(t)
	person, proxy := personOn(t, gitea), trackertest.NewProxy(t, gitea.URL, gitea.Client.Transport)
	person.Call(t, http.MethodPost, "/contents/seeds.txt", `{"content": "cGVhcw==", "new_branch": "peas"}`)
	person.Call(t, http.MethodPost, "/pulls", `{"title": "Sow peas", "head": "peas", "base": "main"}`)
	here := newWorkplace(t, gitea, "")
	comment := func(report string) *exec.Cmd {
		must(t, os.WriteFile(filepath.Join(here.folder, "report.md"), []byte(report), 0o600))
		command := here.command("comment", "report.md", "--kind", "gitea", "--url", proxy.URL, "--repo", "gardener/seeds", "--pull", "1")
		command.Env = append(command.Env, "TRACKER_TOKEN="+gitea.Token(t, "write:issue", "read:user"))
		return command
	}

	proxy.Fail(1, trackertest.Unanswered)
	if comment("## First").Run() == nil {
		t.Error("a lost answer passed for success")
	}
	output, err := comment("## Second").CombinedOutput()
	if said := person.Comments(t, 1); err != nil || len(said) != 1 || !strings.HasSuffix(said[0], "## Second") || !strings.Contains(string(output), "/pulls/1#issuecomment-") {
		t.Errorf("got %v %s, and the comments %q", err, output, said)
	}
}
