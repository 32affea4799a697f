package jira

import (
	"errors"
	"time"
)

const badLogin = "Jira does not accept the token, which may have expired: a lead can enter a new one in the Jira settings " +
	"(Cloud needs the e-mail address with it, Data Center the token alone)"

const lacksScope = "Jira says that the token's scope does not match: a lead can enter one with the scopes read:jira-work, write:jira-work and read:jira-user"

// Failure is a request that did not succeed. Its message is fit for users, and holds no secret.
type Failure struct {
	Message string
	// Status is that of the reply, or 0 if there was none.
	Status int
	// Unsure is true if Jira may have carried the request out all the same.
	Unsure bool
	// SiteWide is true if other requests would fail too.
	SiteWide bool
	// LockedOut is true if Jira wants a CAPTCHA solved, which further tries make worse.
	LockedOut bool
	// RetryAfter is the pause that Jira asked for, if it did.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Message }

// StatusOf returns the status of the reply that caused an error, or 0.
func StatusOf(err error) int {
	if failed, ok := errors.AsType[*Failure](err); ok {
		return failed.Status
	}
	return 0
}

// NotDone reports whether a request certainly had no effect.
func NotDone(err error) bool {
	failed, ok := errors.AsType[*Failure](err)
	return ok && !failed.Unsure
}

// Refused reports whether Jira itself, in good health, has said no to this one request.
func Refused(err error) bool {
	failed, ok := errors.AsType[*Failure](err)
	return ok && !failed.Unsure && !failed.SiteWide
}

func unreadable() *Failure {
	return &Failure{Unsure: true, SiteWide: true, Message: "Jira's answer could not be read"}
}

// failure takes go-jira's wrapping off. The only errors that go-jira adds are those of decoding a success.
func failure(err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*Failure](err); ok {
		return failed
	}
	return unreadable()
}

func siteWide(err error) error {
	failed, ok := errors.AsType[*Failure](err)
	if !ok {
		return unreadable()
	}
	failed.SiteWide = true
	return failed
}
