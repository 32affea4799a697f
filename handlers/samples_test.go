package handlers_test

import (
	"net/http"
	"net/url"
	"testing"

	"referee/models"
)

func TestASampleOfNoneIsRefused(t *testing.T) {
	t.Parallel()
	shop := startShop(t)
	refused := shop.Person(t, models.RoleLead).PostForm(t, "/projects/shop/samples", url.Values{"size": {"0"}})
	wantPage(t, refused, http.StatusUnprocessableEntity, "1 or more")
}
