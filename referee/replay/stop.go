package replay

import (
	"errors"
	"fmt"

	"referee/models"
	"referee/referee/internal/arrival"
)

// stop ends an attempt before it can be judged. Any other error is a failure of the browser.
type stop struct {
	result   models.Result
	cause    models.Cause
	message  string
	selector string
	// passing is set where waiting may clear the way.
	passing bool
}

func (s *stop) Error() string { return s.message }

// blocked is for what could not be done as written.
func blocked(cause models.Cause, format string, args ...any) *stop {
	return &stop{result: models.ResultBlocked, cause: cause, message: fmt.Sprintf(format, args...)}
}

// failed is for what went wrong on our side.
func failed(cause models.Cause, format string, args ...any) *stop {
	return &stop{result: models.ResultError, cause: cause, message: fmt.Sprintf(format, args...)}
}

// missed is for an attempt that did not get there. It is nil for one that did.
func missed(miss *arrival.Miss) error {
	if miss == nil {
		return nil
	}
	return &stop{result: miss.Result, cause: miss.Cause, message: miss.Message}
}

func stopOf(err error) (*stop, bool) { return errors.AsType[*stop](err) }

var (
	// errStale means that a document went away under a command. The next one may serve.
	errStale   = errors.New("the document was replaced")
	errSkipped = errors.New("the optional step has no match")
	errHung    = errors.New("the page stopped responding")
)
