package judge

import (
	"context"

	"referee/models"
)

// Options say what becomes of a run while it is made. Either may be nil.
type Options struct {
	// Keep stores one file of evidence, and returns where it can be found.
	Keep func(ctx context.Context, name string, content []byte) (location string, err error)
	// Progress is told of the run so far, after each attempt.
	Progress func(models.Run)
}
