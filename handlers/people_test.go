package handlers_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"testing"

	"referee/models"
	"referee/referee/access"
	"referee/web/webtest"
)

func shownOnce(t *testing.T, page webtest.Response, pattern string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(page.Body)
	if found == nil {
		t.Fatalf("the page shows no secret: %s", page.Body)
	}
	return found[1]
}

func (s shop) signInAs(t *testing.T, email, password string, status int) webtest.Client {
	t.Helper()
	got := s.Nobody().PostForm(t, "/sign-in", url.Values{"email": {email}, "password": {password}})
	wantPage(t, got, status)
	return s.Nobody().With("Cookie", access.CookieName+"="+cookieOf(got, access.CookieName))
}

func TestAPersonFromFirstPasswordToRemoval(t *testing.T) {
	t.Parallel()
	const email, password = "bo@shop.example", `<code>([A-Z2-7]{26})</code>`
	shop := startShop(t)
	lead := shop.Person(t, models.RoleLead)
	person := url.Values{"name": {"Bo"}, "email": {" Bo@Shop.example"}, "role": {"viewer"}}
	first := shownOnce(t, lead.PostForm(t, "/admin/people", person), password)
	wantFaultAt(t, lead.PostForm(t, "/admin/people", person), "email", "already has")

	bo, elsewhere := shop.signInAs(t, email, first, http.StatusSeeOther), shop.signInAs(t, email, first, http.StatusSeeOther)
	wantFaultAt(t, bo.PostForm(t, "/account", url.Values{"current": {"a guess"}, "password": {"a long new one"}}), "current", "not your current")
	wantFaultAt(t, bo.PostForm(t, "/account", url.Values{"current": {first}, "password": {"short"}}), "password", "at least 10")
	wantPage(t, bo.PostForm(t, "/account", url.Values{"current": {first}, "password": {"a long new one"}}), http.StatusSeeOther)
	wantPage(t, elsewhere.Get(t, "/account"), http.StatusSeeOther)
	shop.signInAs(t, email, first, http.StatusUnauthorized)
	bo = shop.signInAs(t, email, "a long new one", http.StatusSeeOther)

	wantPage(t, bo.Get(t, "/admin/people"), http.StatusForbidden)
	wantPage(t, lead.PostForm(t, "/admin/people/role", url.Values{"person": {email}, "role": {"agent"}}), http.StatusUnprocessableEntity)
	wantPage(t, lead.PostForm(t, "/admin/people/role", url.Values{"person": {email}, "role": {"lead"}}), http.StatusSeeOther)
	wantPage(t, bo.Get(t, "/admin/people"), http.StatusOK)

	reset := shownOnce(t, lead.PostForm(t, "/admin/people/reset", url.Values{"person": {email}}), password)
	wantPage(t, bo.Get(t, "/account"), http.StatusSeeOther)
	bo = shop.signInAs(t, email, reset, http.StatusSeeOther)
	wantPage(t, lead.PostForm(t, "/admin/people/remove", url.Values{"person": {email}}), http.StatusSeeOther)
	wantPage(t, bo.Get(t, "/account"), http.StatusSeeOther)
}

func TestTheLastLeadStays(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	lead := shop.Person(t, models.RoleLead)
	people, err := shop.Store.Users(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/admin/people/role", "/admin/people/remove"} {
		wantPage(t, lead.PostForm(t, path, url.Values{"person": {people[0].Email}, "role": {"viewer"}}), http.StatusConflict, "the only lead")
	}
	wantPage(t, lead.Get(t, "/admin/people"), http.StatusOK)
}

func TestATokenWorksUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	lead := shop.Person(t, models.RoleLead)
	token := shownOnce(t, lead.PostForm(t, "/admin/tokens", url.Values{"name": {"explorer"}, "role": {"agent"}, "project": {"shop"}}), `REFEREE_TOKEN=(referee_\w+)`)
	agent := shop.Nobody().With("Authorization", "Bearer "+token)
	wantPage(t, agent.Get(t, "/api/v1/projects/shop/rules"), http.StatusOK)
	list := lead.Get(t, "/admin/tokens")
	if wantPage(t, list, http.StatusOK, "explorer"); regexp.MustCompile(token).MatchString(list.Body) {
		t.Error("the token is shown again")
	}
	tokens, err := shop.Store.Tokens(t.Context())
	if err != nil || len(tokens) != 1 || tokens[0].Principal != (models.Principal{Name: "explorer", Role: "agent", Project: "shop"}) {
		t.Fatalf("got %+v (%v)", tokens, err)
	}
	wantPage(t, lead.PostForm(t, "/admin/tokens/revoke", url.Values{"token": {strconv.FormatInt(tokens[0].ID, 10)}}), http.StatusSeeOther)
	wantPage(t, agent.Get(t, "/api/v1/projects/shop/rules"), http.StatusUnauthorized)
}

func TestANewProjectNeverReplacesAnother(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	lead := shop.Person(t, models.RoleLead)
	wantFaultAt(t, lead.PostForm(t, "/admin/projects", url.Values{"name": {"Shop"}, "base_url": {"https://other.example"}, "slug": {""}}), "slug", "already")
	wantFaultAt(t, lead.PostForm(t, "/admin/projects", url.Values{"name": {"Blog"}, "base_url": {"blog.example"}, "slug": {""}}), "base_url", "full http")
	if got := shop.settings(t); got.Version != 1 {
		t.Errorf("the project has changed: %+v", got)
	}
}
