package judge

import (
	"context"

	"referee/models"
)

// Options say what becomes of a run while it is made. Each may be left out.
type Options struct {
	// Keep stores one file of evidence, and returns where it can be found.
	Keep func(ctx context.Context, name string, content []byte) (location string, err error)
	// Progress is told of the run so far, after each attempt.
	Progress func(models.Run)
	// Pace takes over the start of the run. It is asked before each attempt, until it answers Stop or Usual.
	Pace func(sofar models.Run) Pace
	// Logins is shared by the runs of one project. Without it, a run counts only its own refused logins.
	Logins Logins
	// SkipBaseline is for a run that only asks whether a bug is still there.
	SkipBaseline bool
	// NoRetries is for a person who is watching: a second try of a wrong password could only lock the account.
	NoRetries bool
}

// Pace is how a run goes on.
type Pace int

// The ways of going on.
const (
	// Usual makes an ordinary run, of which the attempts so far are the first.
	Usual Pace = iota
	// Another makes one more attempt.
	Another
	// Stop ends the run as it is.
	Stop
)

func (o Options) pace(sofar models.Run) Pace {
	if o.Pace == nil {
		return Usual
	}
	return o.Pace(sofar)
}
