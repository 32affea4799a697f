package handlers_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"referee/models"
	"referee/web/webtest"
)

func signedIn(server *webtest.Server, response webtest.Response) webtest.Client {
	cookie, _, _ := strings.Cut(response.Header.Get("Set-Cookie"), ";")
	return server.Nobody().With("Cookie", cookie)
}

func TestTheFirstLeadSignsUpOutAndIn(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t, nil)
	nobody := server.Nobody()
	wantPage(t, nobody.Get(t, "/sign-in"), http.StatusOK, "one-time link")
	link, err := server.Access.FirstLeadLink(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wantPage(t, nobody.Get(t, link), http.StatusOK, "Create the first lead")

	form := url.Values{"name": {"QA lead"}, "email": {"qa@shop.example"}, "password": {"tooshort"}}
	refused := nobody.PostForm(t, link, form)
	wantPage(t, refused, http.StatusUnprocessableEntity, `value="QA lead"`, `id="password-help"><p class="field-error"`)
	if strings.Contains(refused.Body, "tooshort") {
		t.Error("the password came back in the page")
	}
	form.Set("password", "long enough to pass")
	lead := signedIn(server, nobody.PostForm(t, link, form))
	wantPage(t, lead.Get(t, "/"), http.StatusOK, "QA lead")
	wantPage(t, nobody.Get(t, link), http.StatusForbidden, "sign in instead")

	wantPage(t, lead.PostForm(t, "/sign-out", nil), http.StatusSeeOther)
	if to := lead.Get(t, "/").Header.Get("Location"); to != "/sign-in" {
		t.Errorf("after signing out, the old cookie leads to %q", to)
	}

	wantPage(t, nobody.Get(t, "/sign-in?next=/findings/7"), http.StatusOK, `value="/findings/7"`)
	for next, want := range map[string]string{
		"/findings/7?a=b": "/findings/7?a=b", "https://other.example": "/", "//other.example": "/", `/\other.example`: "/", "/\t/other.example": "/",
	} {
		form.Set("next", next)
		if to := nobody.PostForm(t, "/sign-in", form).Header.Get("Location"); to != want {
			t.Errorf("next=%q leads to %q, want %q", next, to, want)
		}
	}
	form.Set("password", "not the password")
	wantPage(t, nobody.PostForm(t, "/sign-in", form), http.StatusUnauthorized, "password is wrong", `value="qa@shop.example"`)
}

func TestASignInLinkWorksOnce(t *testing.T) {
	t.Parallel()
	server := webtest.Start(t, nil)
	link := server.SignInURL(t, models.RoleViewer)
	viewer := signedIn(server, server.Nobody().Get(t, link))
	wantPage(t, viewer.Get(t, "/"), http.StatusOK, "Ask a lead")
	wantPage(t, viewer.Get(t, link), http.StatusSeeOther)
	if again := server.Nobody().Get(t, link); again.Status < http.StatusBadRequest || again.Header.Get("Set-Cookie") != "" {
		t.Errorf("a used link answered %d with %v", again.Status, again.Header)
	}
}
