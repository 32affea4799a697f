package access

import (
	"context"
	"crypto/rand"
	"math"
	"net/http"
	"time"

	"referee/models"
	"referee/models/store"
)

// CookieName names the cookie that carries a session's secret.
const CookieName = "referee_session"

const (
	sessionLifetime = 30 * 24 * time.Hour
	signInWindow    = 15 * time.Minute
	// A whole office may share one network address, so its limit is the looser.
	failuresPerEmail   = 10
	failuresPerAddress = 100
)

// Session is a browser's proof that a person has signed in.
type Session struct {
	Secret string
}

// Cookie carries the session. That of the zero Session removes the cookie.
func (s Session) Cookie(secure bool) *http.Cookie {
	// Lax, not Strict, so that the link in a ticket opens signed in.
	cookie := &http.Cookie{Name: CookieName, Value: s.Secret, Path: "/", HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode, MaxAge: -1}
	if s.Secret != "" {
		cookie.MaxAge = int(sessionLifetime.Seconds())
	}
	return cookie
}

// SignIn checks a password. Failures are limited for each email address, and for each network address that they come from.
func (s *Service) SignIn(ctx context.Context, email, password, from string) (Session, error) {
	email = foldEmail(email)
	limits := []signInLimit{{digest("from " + from), failuresPerAddress}, emailLimit(email)}
	// Counting before checking keeps simultaneous guesses within the limit too.
	for _, limit := range limits {
		if err := s.countAttempt(ctx, limit); err != nil {
			return Session{}, err
		}
	}
	user, err := s.checkPassword(ctx, email, password)
	if err != nil {
		return Session{}, err
	}
	for _, limit := range limits {
		if err := s.store.DiscountSignIn(ctx, limit.subject); err != nil {
			return Session{}, err
		}
	}
	return startSession(ctx, s.store, user.ID)
}

// SignOut ends the session that has the secret.
func (s *Service) SignOut(ctx context.Context, secret string) error {
	return s.store.DeleteSession(ctx, digest(secret))
}

// BySession returns the person whose session has the secret.
func (s *Service) BySession(ctx context.Context, secret string) (models.Principal, error) {
	user, err := s.SessionUser(ctx, secret)
	return user.Principal(), err
}

// SessionUser is BySession for those who need the whole account.
func (s *Service) SessionUser(ctx context.Context, secret string) (models.User, error) {
	user, err := s.store.SessionUser(ctx, digest(secret))
	return user, refuseUnknown(err, "the session has ended; sign in again")
}

type signInLimit struct {
	subject  []byte
	failures int
}

func emailLimit(email string) signInLimit {
	return signInLimit{digest("as " + email), failuresPerEmail}
}

func (s *Service) countAttempt(ctx context.Context, limit signInLimit) error {
	tally, err := s.store.CountSignIn(ctx, limit.subject, signInWindow)
	if err != nil || tally.Attempts <= limit.failures {
		return err
	}
	wait := tally.ExpiresAt.Sub(s.store.Now())
	refusal := models.Errorf(models.ErrRateLimited, "too many failed sign-ins; try again in %.0f min", math.Ceil(wait.Minutes()))
	refusal.RetryAfter = wait
	return refusal
}

func (s *Service) checkPassword(ctx context.Context, email, password string) (user models.User, err error) {
	if isEmail(email) {
		if user, err = s.store.UserByEmail(ctx, email); err != nil && models.KindOf(err) != models.ErrNotFound {
			return user, err
		}
	}
	matches, err := s.passwordMatches(ctx, password, user.PasswordHash)
	if err == nil && !matches {
		err = models.Errorf(models.ErrUnauthorized, "the email address or the password is wrong")
	}
	return user, err
}

func startSession(ctx context.Context, db *store.Store, userID int64) (Session, error) {
	secret := rand.Text()
	if err := db.AddSession(ctx, digest(secret), userID, db.Now().Add(sessionLifetime)); err != nil {
		return Session{}, err
	}
	return Session{Secret: secret}, nil
}
