package arrival

import (
	"net/http"
	"regexp"

	"referee/models"
)

// Page is what a page shows of whether its visitor is signed in.
type Page struct {
	URL    string
	Status int
	// AsksForPassword is set if a password field is in view.
	AsksForPassword bool
	// ShowsSignedIn is set if the account has a signed_in, and it is visible.
	ShowsSignedIn bool
}

// Login is how an account's login steps ended.
type Login struct {
	Page
	// TypedPassword is set if one of the steps did.
	TypedPassword bool
	// NewText is what the page shows now, and did not before the last step.
	NewText string
	// Reloaded is set if the last step loaded the page that it began on, or the form's own address, anew.
	Reloaded bool
	// Rejected is set if the site answered a write with 4xx.
	Rejected bool
	// Credentials says what the last step did to the cookies and the storage.
	Credentials Credentials
}

// Credentials is what became of the places in which a site keeps a session.
type Credentials int

// The states of the credentials.
const (
	CredentialsChanged Credentials = iota
	CredentialsUnchanged
	// CredentialsAbsent is for a newly loaded page that has nothing by which the site could know its visitor.
	CredentialsAbsent
)

var refusalWords = regexp.MustCompile(`(?i)(wrong|invalid|incorrect|bad|unknown)\b[^.\n]{0,40}\b(password|credentials|login)\b` +
	`|\b(password|credentials)\b[^.\n]{0,30}\b(wrong|invalid|incorrect)|\b(login|log in|sign[- ]in|authentication) (has )?failed`)

// AfterLogin catches a login whose steps all worked, but which the site turned down. Without it, a wrong password
// would have every finding judged on the sign-in page.
func AfterLogin(name string, account models.Account, login Login) *Miss {
	ended := func(how string) *Miss {
		return failed(models.CauseLogin, "the login of account %s ended on %s, %s; check its password, or say with signed_in what success looks like",
			name, login.URL, how)
	}
	switch {
	case login.ShowsSignedIn:
		return nil
	case login.Status >= http.StatusBadRequest:
		return failed(models.CauseLogin, "the login of account %s ended on %s, which answered %d; check its login steps and its password", name, login.URL, login.Status)
	case account.SignedIn != "":
		return failed(models.CauseLogin, "the login of account %s ended on %s, where its signed_in (%s) is not visible; check its password, and that selector",
			name, login.URL, account.SignedIn)
	case account.Login[len(account.Login)-1].Action == models.ActionWaitFor:
		// The login says itself what success looks like.
		return nil
	case login.AsksForPassword && (login.Credentials != CredentialsChanged || login.Reloaded || login.Rejected):
		// A form may stay in view after it has worked, but then the site has handed out a cookie or a token, and not the form again.
		return ended("which still asks for a password")
	case login.TypedPassword && mayBeRefusal(login) && refusalWords.MatchString(login.NewText):
		return ended("which says “" + refusalWords.FindString(login.NewText) + "”")
	case login.TypedPassword && login.Credentials == CredentialsAbsent:
		return ended("with no cookie and nothing in storage")
	default:
		return nil
	}
}

// mayBeRefusal leaves out a full page behind the login, which may say anything: it could list bugs about passwords.
func mayBeRefusal(login Login) bool {
	const longestRefusal = 300
	return login.AsksForPassword || login.Reloaded || len(login.NewText) <= longestRefusal
}

// FirstPage is the first page that an account's steps open.
type FirstPage struct {
	Page
	Redirected bool
	// Stored is set if the session came from a stored state, and no login has vouched for it in this attempt.
	Stored bool
	// TypesNext is set if the next step types into the page.
	TypesNext bool
}

// AfterFirstGoto catches a session that the site no longer knows.
func AfterFirstGoto(name string, account models.Account, page FirstPage) *Miss {
	hasSession := len(account.Login) > 0 || !account.StorageState.IsEmpty()
	mend := "renew its storage_state"
	if len(account.Login) > 0 {
		mend = "check its login"
	} else if !hasSession {
		mend = "check its headers or basic_auth"
	}
	switch {
	case page.ShowsSignedIn:
		return nil
	case page.Redirected && page.AsksForPassword && (hasSession || !page.TypesNext):
		// An account that only opens a gate may be there for steps that sign in themselves.
		return failed(models.CauseLogin, "account %s is not signed in: its first goto was redirected to %s, which asks for a password; %s", name, page.URL, mend)
	case page.Status >= http.StatusInternalServerError:
		// An error page shows nobody as signed in.
		return nil
	case page.Stored && account.SignedIn != "":
		return failed(models.CauseLogin, "account %s is not signed in: its signed_in (%s) is not visible on %s; %s", name, account.SignedIn, page.URL, mend)
	default:
		return nil
	}
}
