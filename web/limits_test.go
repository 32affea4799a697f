package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"referee/models"
	"referee/web/webtest"
)

func TestInputPastTheLimitsIsRefusedAndLeavesNothing(t *testing.T) {
	server := startShop(t)
	lead := server.Token(t, models.RoleLead, "")
	// Written out, it would have 10^30 items, so any answer at all shows that it never is.
	bomb := "x-0: &a0 [lol]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	observations := "observe:\n"
	for i := range 51 {
		observations += fmt.Sprintf("  o%d: {selector: p, as: text}\n", i)
	}
	const own = "title: Mine\nsteps: [goto /cart]\n"
	const loops = "requests.all(a, requests.all(b, requests.all(c, requests.all(d, a.url + b.url != c.url + d.url))))"
	const submit, apply = "POST /api/v1/projects/shop/findings", "PUT /api/v1/projects/shop"
	for _, test := range []struct{ name, route, body, says string }{
		{"201 steps", submit, "title: Long\nrule: no-js-error\nsteps: [" + strings.Repeat("goto /,", 201) + "]", "201 steps, and the limit is 200"},
		{"51 observations", submit, own + "condition: o1 != ''\n" + observations, "51 observations, and the limit is 50"},
		{"deep nesting", submit, goodBundle + "x-deep: " + strings.Repeat("[", 40) + strings.Repeat("]", 40), "the limit is 32"},
		{"endless nesting in YAML", submit, goodBundle + "x-deep: " + strings.Repeat("[", 500_000), "the limit is 32"},
		{"endless nesting in JSON", submit, strings.Repeat(`{"a":`, 100_000) + "1" + strings.Repeat("}", 100_000), "the limit is 32"},
		{"an alias bomb", submit, goodBundle + bomb, "aliases expand to more than the limit"},
		{"an alias bomb in a project", apply, projectFile + bomb, "aliases expand to more than the limit"},
		{"an alias bomb in a review", "POST /api/v1/projects/shop/reviews", bomb, "aliases expand to more than the limit"},
		{"a costly condition", submit, own + "condition: " + loops, "would cost too much"},
		{"a costly rule", apply, projectFile + "rules:\n- id: slow\n  title: Slow\n  oracle: specified\n  condition: " + loops, "would cost too much"},
		{"a long condition", submit, own + "condition: " + strings.Repeat("status > 0 && ", 50_000) + "true", "the limit is 2000"},
	} {
		t.Run(test.name, func(t *testing.T) {
			method, path, _ := strings.Cut(test.route, " ")
			problem := webtest.Decode[models.Problem](t, lead.Do(t, method, path, test.body), http.StatusUnprocessableEntity)
			if !strings.Contains(problem.Detail, test.says) || len(problem.Detail) > 500 {
				t.Errorf("it says %.600q, want %q in short", problem.Detail, test.says)
			}
		})
	}
	if counts, err := server.Store.CountFindings(t.Context(), "shop"); err != nil || len(counts) != 0 {
		t.Errorf("findings were stored: %v, %v", counts, err)
	}
}
