package handlers_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/views"
	"referee/web/webtest"
)

func TestEachVerdictHasItsListAndItsPage(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	viewer := shop.Person(t, models.RoleViewer)
	for _, test := range []struct{ marks, list, says string }{
		{"RRR", "queue", "0.56"},
		{"RHR", "suspects", "Attempts: 2 reproduced, 1 passed"},
		{"BBB", "suspects?reason=blocked", "no element matches .missing"},
		{"HHH", "rejected", "Not reproduced"},
	} {
		shop.replayer.Always(test.marks)
		finding := shop.judged(t, test.marks)
		wantPage(t, viewer.Get(t, "/projects/shop/"+test.list), http.StatusOK, finding.Title)
		page := viewer.Get(t, views.FindingURL(finding.ID))
		wantPage(t, page, http.StatusOK, finding.Why, "What happened", "goto /"+test.marks, test.says)
		if strings.Contains(page.Body, `name="decision"`) {
			t.Error("a viewer is offered a decision")
		}
	}
	wantPage(t, viewer.Get(t, "/projects/shop/filed"), http.StatusOK, "Nothing has been filed")
	wantPage(t, viewer.Get(t, "/projects/other/queue"), http.StatusNotFound, `There is no project "other"`)
}

func TestPagingReachesEveryFindingOnce(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t, nil)
	lead := server.Person(t, models.RoleLead)
	wantPage(t, lead.Get(t, "/"), http.StatusOK, "referee apply my-site")
	server.Apply(t, "shop", "name: Shop\nbase_url: https://shop.example")
	wantPage(t, lead.Get(t, lead.Get(t, "/").Header.Get("Location")), http.StatusOK, "referee submit shop -", server.URL)

	const findings = 51
	for i := range findings {
		bundle := fmt.Appendf(nil, "title: Page %d throws\nsteps: [goto /page-%[1]d]\nrule: no-js-error", i)
		if _, err := server.Service.Submit(t.Context(), referee.Report{Project: "shop", Body: bundle, Actor: "test"}); err != nil {
			t.Fatal(err)
		}
	}
	first := lead.Get(t, "/projects/shop/pending").Body
	next := regexp.MustCompile(`href="([^"]+)">Next page`).FindStringSubmatch(first)
	if next == nil {
		t.Fatal("the first page leads nowhere")
	}
	both := first + lead.Get(t, next[1]).Body
	for i := range findings {
		if count := strings.Count(both, fmt.Sprintf("Page %d throws", i)); count != 1 {
			t.Errorf("finding %d is listed %d times", i, count)
		}
	}
}
