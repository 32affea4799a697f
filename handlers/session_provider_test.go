package handlers_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"referee/models"
	"referee/referee/access"
	"referee/web/webtest"
)

type idClaims struct {
	Issuer   string `json:"iss"`
	Audience string `json:"aud"`
	Subject  string `json:"sub"`
	Expires  int64  `json:"exp"`
	Nonce    string `json:"nonce"`
	Name     string `json:"name"`
	Email    string `json:"email"`
	Verified *bool  `json:"email_verified,omitempty"`
}

// visit is one trip to the provider. A test changes it to make the trip go wrong.
type visit struct {
	idClaims
	state, challenge string
	key              *rsa.PrivateKey
}

// fakeProvider redeems the code of the current visit, for the client that proves its secret and its verifier.
type fakeProvider struct {
	*httptest.Server
	key     *rsa.PrivateKey
	current atomic.Pointer[visit]
}

func newKey(t *testing.T) *rsa.PrivateKey {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func startProvider(t *testing.T) *fakeProvider {
	t.Helper()
	provider := &fakeProvider{key: newKey(t)}
	discovery := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: provider.key.Public(), KeyID: "key", Algorithm: oidc.RS256}}}
	routes := http.NewServeMux()
	routes.Handle("/", discovery)
	routes.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		current := provider.current.Load()
		w.Header().Set("Content-Type", "application/json")
		if _, secret, _ := r.BasicAuth(); secret != "hush" || r.FormValue("code") != "code" || oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != current.challenge {
			http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
			return
		}
		claims, _ := json.Marshal(current.idClaims)
		fmt.Fprintf(w, `{"access_token": "token", "token_type": "Bearer", "id_token": %q}`, oidctest.SignIDToken(current.key, "key", oidc.RS256, string(claims)))
	})
	provider.Server = httptest.NewServer(routes)
	discovery.SetIssuer(provider.URL)
	t.Cleanup(provider.Close)
	return provider
}

// signIn makes the trip as Ada, and returns the callback's answer with the person whom it signed in, if any.
func (p *fakeProvider) signIn(t *testing.T, server *webtest.Server, change func(*visit)) (webtest.Response, models.Principal) {
	t.Helper()
	start := server.Nobody().Get(t, "/sign-in/oidc?next=/findings/7")
	address, err := url.Parse(start.Header.Get("Location"))
	if err != nil || address.Query().Get("redirect_uri") != server.URL+access.CallbackPath {
		t.Fatalf("sent to %v (%v)", address, err)
	}
	asked := address.Query()
	trip := &visit{state: asked.Get("state"), challenge: asked.Get("code_challenge"), key: p.key, idClaims: idClaims{
		Issuer: p.URL, Audience: "referee", Subject: "1", Expires: time.Now().Add(time.Hour).Unix(), Nonce: asked.Get("nonce"),
		Name: "Ada Lee", Email: "Ada@shop.example", Verified: new(true),
	}}
	change(trip)
	p.current.Store(trip)
	back := server.Nobody().With("Cookie", handshakeOf(start)).Get(t, access.CallbackPath+"?code=code&state="+trip.state)
	who, _ := server.Access.BySession(t.Context(), cookieOf(back, access.CookieName))
	return back, who
}

func handshakeOf(start webtest.Response) string {
	return "referee_handshake=" + cookieOf(start, "referee_handshake")
}

func cookieOf(response webtest.Response, name string) string {
	for _, cookie := range (&http.Response{Header: response.Header}).Cookies() {
		if cookie.Name == name {
			return cookie.Value
		}
	}
	return ""
}

func TestSignInThroughAProvider(t *testing.T) {
	t.Parallel()
	provider, otherKey := startProvider(t), newKey(t)
	server := webtest.StartWithProvider(t, nil, access.ProviderConfig{Issuer: provider.URL, ClientID: "referee", ClientSecret: "hush", JoinDomains: []string{"Team.example"}})
	if _, err := server.Access.Invite(t.Context(), models.User{Name: "Ada", Email: "ada@shop.example", Role: models.RoleLead}, false); err != nil {
		t.Fatal(err)
	}
	wantPage(t, server.Nobody().Get(t, "/sign-in"), http.StatusOK, "Continue with 127.0.0.1")
	wantPage(t, server.Nobody().Get(t, access.CallbackPath+"?code=code&state="), http.StatusUnauthorized, "started in another browser")

	ada, nobody := models.Principal{Name: "Ada", Role: models.RoleLead}, models.Principal{}
	for _, test := range []struct {
		name   string
		change func(*visit)
		want   models.Principal
		says   string
	}{
		{"another state", func(v *visit) { v.state = "other" }, nobody, "started in another browser"},
		{"another nonce", func(v *visit) { v.Nonce = "other" }, nobody, "could not be verified"},
		{"another verifier", func(v *visit) { v.challenge = "other" }, nobody, "could not be verified"},
		{"another client's token", func(v *visit) { v.Audience = "other" }, nobody, "could not be verified"},
		{"another issuer", func(v *visit) { v.Issuer += "/other" }, nobody, "could not be verified"},
		{"another key", func(v *visit) { v.key = otherKey }, nobody, "could not be verified"},
		{"an expired token", func(v *visit) { v.Expires = 1 }, nobody, "could not be verified"},
		{"an unverified address", func(v *visit) { v.Verified = new(false) }, nobody, "no verified email"},
		{"no word on the address", func(v *visit) { v.Verified = nil }, nobody, "no verified email"},
		{"a stranger", func(v *visit) { v.Email = "bo@shop.example" }, nobody, "has no account here"},
		{"a domain that only ends alike", func(v *visit) { v.Email = "bo@myteam.example" }, nobody, "has no account here"},
		{"a person who was added", func(*visit) {}, ada, ""},
		{"her new address", func(v *visit) { v.Email = "lee@shop.example" }, ada, ""},
		{"the next holder of her address", func(v *visit) { v.Subject = "2" }, nobody, "tied to another account"},
		{"a domain that may join", func(v *visit) { v.Subject, v.Name, v.Email = "3", "Bo", "bo@team.example" }, models.Principal{Name: "Bo", Role: models.RoleViewer}, ""},
	} {
		back, who := provider.signIn(t, server, test.change)
		if who.UserID = 0; who != test.want || who != nobody && back.Header.Get("Location") != "/findings/7" {
			t.Errorf("%s: signed in as %+v and sent to %q", test.name, who, back.Header.Get("Location"))
		}
		wantPage(t, back, back.Status, test.says)
	}
}

func TestAProviderThatIsDownLeavesPasswords(t *testing.T) {
	t.Parallel()
	down := httptest.NewServer(http.NotFoundHandler())
	defer down.Close()
	server := webtest.StartWithProvider(t, nil, access.ProviderConfig{Issuer: down.URL, ClientID: "referee"})
	wantPage(t, server.Nobody().Get(t, "/sign-in/oidc"), http.StatusServiceUnavailable, "does not answer", `name="password"`)
}
