package handlers_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/refereetest"
	"referee/views"
	"referee/web/webtest"
)

// after returns the page that a post leads to, with its notice.
func after(t *testing.T, person webtest.Client, posted webtest.Response) webtest.Response {
	t.Helper()
	wantPage(t, posted, http.StatusSeeOther)
	notice, _, _ := strings.Cut(posted.Header.Get("Set-Cookie"), ";")
	if len(notice) > 4096 {
		t.Fatalf("a browser would drop this notice of %d bytes", len(notice))
	}
	return person.WithCookie(notice).Get(t, posted.Header.Get("Location"))
}

func undoForm(t *testing.T, page webtest.Response) url.Values {
	t.Helper()
	named := regexp.MustCompile(`name="decisions" value="([^"]+)"`).FindStringSubmatch(page.Body)
	if named == nil {
		t.Fatalf("the page offers no undo: %s", page.Body)
	}
	return url.Values{"decisions": {named[1]}, "back": {"/projects/shop/queue"}}
}

func TestABulkDecisionLeavesWhatIsNotItsOwn(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	shop.Apply(t, "blog", "name: Blog\nbase_url: "+refereetest.BaseURL)
	cart, search, taken := shop.judged(t, "cart").ID, shop.judged(t, "search").ID, shop.judged(t, "account").ID
	foreign := shop.Judged(t, "blog", "title: The blog throws\nsteps: [goto /]\nrule: no-js-error").ID
	lead, reviewer := shop.Person(t, models.RoleLead), shop.Person(t, models.RoleReviewer)
	wantPage(t, lead.PostForm(t, views.FindingURL(taken)+"/decision", url.Values{"decision": {"approve"}}), http.StatusSeeOther)

	form := url.Values{"decision": {"wont_fix"}, "back": {"/projects/shop/queue"}}
	wantPage(t, after(t, reviewer, reviewer.PostForm(t, "/projects/shop/decision", form)), http.StatusOK, "Nothing was changed.")
	for _, id := range []int64{cart, taken, foreign, search} {
		form.Add("finding", fmt.Sprint(id))
	}
	page := after(t, reviewer, reviewer.PostForm(t, "/projects/shop/decision", form))
	wantPage(t, page, http.StatusOK, "Won’t fix: 2 findings (#1, #2).", "fell from 0.75 to 0.562.", "Left unchanged: 2 findings.",
		"#3: lead has already decided", "There is no finding 4.")
	wantStates := func(want ...models.State) {
		t.Helper()
		for i, id := range []int64{cart, search, taken, foreign} {
			if got := shop.finding(t, id).State; got != want[i] {
				t.Errorf("finding %d is %s, want %s", id, got, want[i])
			}
		}
	}
	wantStates(models.StateDismissed, models.StateDismissed, models.StateFiled, models.StateQueued)

	// The lead overrules one of the two before the reviewer presses Undo.
	wantPage(t, lead.PostForm(t, "/projects/shop/undo", undoForm(t, lead.Get(t, views.FindingURL(cart)))), http.StatusSeeOther)
	wantPage(t, lead.PostForm(t, views.FindingURL(cart)+"/decision", url.Values{"decision": {"approve"}}), http.StatusSeeOther)
	page = after(t, reviewer, reviewer.PostForm(t, "/projects/shop/undo", undoForm(t, page)))
	wantPage(t, page, http.StatusOK, "Undone: #2 The search throws.", "#1: lead has decided on this finding since (approved)")
	wantStates(models.StateFiled, models.StateQueued, models.StateFiled, models.StateQueued)
}

func TestListsByReason(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	for _, kind := range [][2]string{{"cart", "RHH"}, {"search", "RHR"}, {"login", "BBB"}, {"blog", "RHH"}, {"footer", "HHH"}} {
		shop.replayer.Always(kind[1])
		shop.judged(t, kind[0])
	}
	viewer := shop.Person(t, models.RoleViewer)
	text := func(pattern, body string) string {
		var texts []string
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(body, -1) {
			texts = append(texts, strings.TrimSpace(strings.Join(match[1:], "")))
		}
		return strings.Join(texts, ", ")
	}
	for list, want := range map[string]string{
		"suspects":                  "search, blog, cart", // The spot check leads.
		"suspects?reason=below_bar": "blog, cart",
		"suspects?reason=blocked":   "login",
		"suspects?q=log":            "login",
		"suspects?rule=same-value":  "",
		"suspects?q=%00%ff'%26!":    "",
		"suspects?reason=%00":       "",
	} {
		page := viewer.Get(t, "/projects/shop/"+list)
		wantPage(t, page, http.StatusOK)
		if got := text(`>The (\w+) throws</a>`, page.Body); got != want {
			t.Errorf("%s holds %q, want %q", list, got, want)
		}
	}
	for list, want := range map[string]string{
		"suspects": "All but blocked 3, Reproduced too rarely 2, Low score 1, Blocked 1",
		"rejected": "All 1, Not reproduced 1",
	} {
		_, tabs, _ := strings.Cut(viewer.Get(t, "/projects/shop/"+list).Body, `id="reasons"`)
		if got := text(`>([^<>]+)<span class="number">(\d+)</span></a>`, tabs); got != want {
			t.Errorf("the tabs of %s are %q, want %q", list, got, want)
		}
	}
	wantPage(t, viewer.Get(t, "/projects/shop/suspects?q=login"), http.StatusOK, "Attempts: 3 blocked")
}
