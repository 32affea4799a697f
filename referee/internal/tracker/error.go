package tracker

import (
	"errors"
	"time"
)

// Error is a request to a tracker that did not succeed. Its message is fit for users, and holds no secret.
type Error struct {
	Message string
	// Unsure is true if the tracker may have carried the request out all the same.
	Unsure bool
	// SiteWide is true if other requests would fail too.
	SiteWide bool
	// LockedOut is true if further tries make it worse, until a person has signed in.
	LockedOut bool
	// NotFound is true of something that is deleted or hidden.
	NotFound bool
	// Passing is true if the same request may well succeed soon.
	Passing bool
	// RetryAfter is the pause that the tracker asked for, if it did.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// ErrorOf returns the tracker's error behind another, or else the zero Error and false.
func ErrorOf(err error) (Error, bool) {
	if failed, ok := errors.AsType[*Error](err); ok {
		return *failed, true
	}
	return Error{}, false
}

// NotDone reports whether a request certainly had no effect.
func NotDone(err error) bool {
	failed, ok := ErrorOf(err)
	return ok && !failed.Unsure
}

// Refused reports whether the tracker itself, in good health, has said no to this one request.
func Refused(err error) bool {
	failed, _ := ErrorOf(err)
	return NotDone(err) && !failed.SiteWide
}

// NotFound reports whether a request was for something that the tracker does not show.
func NotFound(err error) bool {
	failed, _ := ErrorOf(err)
	return failed.NotFound
}
