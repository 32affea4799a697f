package handlers_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"referee/models"
	"referee/views"
	"referee/web/webtest"
)

func TestMergingAndSplitting(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	reviewer, token := shop.Person(t, models.RoleReviewer), shop.Token(t, models.RoleReviewer, "")
	lead, other := shop.judged(t, "cart").ID, shop.judged(t, "basket").ID
	page, api := views.FindingURL(other), fmt.Sprint("/api/v1/findings/", other)

	wantPage(t, reviewer.PostForm(t, page+"/merge", url.Values{"into": {"the cart"}}), http.StatusUnprocessableEntity, "give the number")
	wantPage(t, reviewer.PostForm(t, page+"/merge", url.Values{"into": {shop.URL + views.FindingURL(lead)}}), http.StatusSeeOther)
	wantPage(t, reviewer.Get(t, views.FindingURL(lead)), http.StatusOK, "Reported 2 times", "The basket throws", page+"/split")
	if awaited := webtest.Decode[models.Finding](t, token.Get(t, api+"?wait=60s"), http.StatusOK); awaited.ID != lead {
		t.Errorf("waiting for the merged finding gave finding %d", awaited.ID)
	}
	wantPage(t, reviewer.PostForm(t, page+"/split", nil), http.StatusSeeOther)
	wantPage(t, reviewer.Get(t, views.FindingURL(lead)), http.StatusOK, "Reported once,")

	wantPage(t, token.Do(t, http.MethodPost, api+"/merge", `{"into": "cart"}`), http.StatusUnprocessableEntity, "into")
	wantPage(t, token.Do(t, http.MethodPost, api+"/merge", fmt.Sprintf(`{"into": %d}`, lead)), http.StatusOK, "The cart throws")
	wantPage(t, token.Do(t, http.MethodPost, api+"/split", ""), http.StatusOK, `"duplicate_of":null`)
}

func TestTheMemoryPage(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	lead, token := shop.Person(t, models.RoleLead), shop.Token(t, models.RoleLead, "")
	for _, name := range []string{"cart", "basket"} {
		lead.PostForm(t, views.FindingURL(shop.judged(t, name).ID)+"/decision", url.Values{"decision": {"wont_fix"}, "note": {"Known"}})
	}
	wantPage(t, lead.Get(t, views.FindingURL(shop.judged(t, "cart").ID)), http.StatusOK, "lead dismissed the same finding", "1 hit so far")
	wantPage(t, lead.Get(t, "/projects/shop/memory"), http.StatusOK, "The cart throws", "Known", "/projects/shop/memory/1/forget")
	wantPage(t, lead.PostForm(t, "/projects/shop/memory/1/forget", nil), http.StatusSeeOther)

	wantPage(t, token.Get(t, "/api/v1/projects/shop/memory"), http.StatusOK, "The basket throws", `"hits":0`)
	wantPage(t, token.Do(t, http.MethodDelete, "/api/v1/projects/shop/memory/2", ""), http.StatusOK)
	wantPage(t, token.Do(t, http.MethodDelete, "/api/v1/projects/shop/memory/2", ""), http.StatusNotFound)
	wantPage(t, lead.Get(t, "/projects/shop/memory"), http.StatusOK, "Nothing is remembered")
}
