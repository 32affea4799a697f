package models

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// ErrorKind tells callers what to do about an error. The web package maps kinds to statuses.
type ErrorKind string

// The kinds of error. An error of no kind is internal, and is never shown to a user.
const (
	ErrInvalid      ErrorKind = "invalid"
	ErrNotFound     ErrorKind = "not_found"
	ErrConflict     ErrorKind = "conflict"
	ErrUnauthorized ErrorKind = "unauthorized"
	ErrForbidden    ErrorKind = "forbidden"
	ErrUnavailable  ErrorKind = "unavailable"
	ErrRateLimited  ErrorKind = "rate_limited"
)

// Error is an error whose message is fit for users.
type Error struct {
	Kind    ErrorKind
	Message string
	// Faults lists everything that is wrong with an input.
	Faults []Fault
	// RetryAfter says when a rate limit ends.
	RetryAfter time.Duration
}

// Fault is one thing that is wrong with an input.
type Fault struct {
	// Field is the path to it, such as steps[2].selector. Steps and other lists count from 1.
	Field string `json:"field,omitempty"`
	Line  int    `json:"line,omitempty"`
	// Message names the cause and the way out.
	Message string `json:"message"`
}

// Errorf makes an error of a kind, with a message for users.
func Errorf(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// KindOf returns the kind of the first Error in the chain, or "" if there is none.
func KindOf(err error) ErrorKind {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Kind
	}
	return ""
}

func (e *Error) Error() string {
	if len(e.Faults) == 0 {
		return e.Message
	}
	faults := make([]string, len(e.Faults))
	for i, fault := range e.Faults {
		faults[i] = fault.String()
	}
	return e.Message + ": " + strings.Join(faults, "; ")
}

func (f Fault) String() string {
	if f.Field == "" {
		return f.Message
	}
	return f.Field + ": " + f.Message
}

// RetrySeconds is RetryAfter as the Retry-After header has it.
func (e *Error) RetrySeconds() string { return strconv.Itoa(int(math.Ceil(e.RetryAfter.Seconds()))) }
