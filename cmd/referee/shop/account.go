package shop

import "net/http"

// The one account guards nothing, and its password is in the example project file.
const (
	sessionCookie = "shop_session"
	accountName   = "shopper"
	accountPass   = "mulch-and-marigolds"
)

func signedIn(r *http.Request) bool {
	cookie, err := r.Cookie(sessionCookie)
	return err == nil && cookie.Value == accountName
}

func (s *Shop) signIn(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("user") != accountName || r.PostFormValue("pass") != accountPass {
		s.render(w, r, http.StatusUnprocessableEntity, "login", "Sign in", "That user name and password do not match.")
		return
	}
	setCookie(w, r, sessionCookie, accountName, "/account")
}

func signOut(w http.ResponseWriter, r *http.Request) { setCookie(w, r, sessionCookie, "", "/") }

func (s *Shop) showAccount(w http.ResponseWriter, r *http.Request) {
	if !signedIn(r) {
		http.Redirect(w, r, "/login", http.StatusSeeOther)
		return
	}
	s.render(w, r, http.StatusOK, "account", "Your account", cardsOf(productsNumbered(103, 304, 404), ""))
}
