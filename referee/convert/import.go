package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/internal/playwright/recording"
)

// Import is what a person adds to a recording to make a bundle of it.
type Import struct {
	// Project checks the bundle. Without a base URL, the site is the one that was recorded.
	Project models.Project
	// Title replaces the recording's.
	Title string
	// With neither Rule nor Condition, a Recorder flow gets no-js-error, and a Playwright test its own expect.
	Rule      string
	Condition string
	// Observe has observations in the form NAME=AS:SELECTOR, or NAME=AS@ATTRIBUTE:SELECTOR.
	Observe []string
	Account string
}

// Imported is a recording as a valid bundle in JSON. Warnings name all that could not be carried over as it was.
type Imported struct {
	Bundle   []byte
	Warnings []string
}

// IsRecorderFlow tells what Recorder takes from what Playwright takes.
func IsRecorderFlow(file []byte) bool {
	// Left of the first brace there may be a byte order mark, and the zeros of UTF-16.
	start := bytes.TrimLeft(file, " \t\r\n\x00\xef\xbb\xbf\xfe\xff")
	return len(start) == 0 || start[0] == '{' && !recording.IsTrace(file)
}

// markupEscapes undoes what encoding/json does for HTML's sake, which would make "a >> b" unreadable.
var markupEscapes = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// write returns a bundle in JSON if it is valid, and otherwise an error with the message.
func write(b models.Bundle, project models.Project, message string) ([]byte, error) {
	encoded, err := json.MarshalIndent(b, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("encoding the bundle: %w", err)
	}
	written := []byte(markupEscapes.Replace(string(encoded)) + "\n")
	entries, err := bundle.ReadFor(written, project, "import")
	if err == nil {
		err = entries[0].Err
	}
	if invalid, known := errors.AsType[*models.Error](err); known {
		// The lines are those of a text that nobody has seen.
		for i := range invalid.Faults {
			invalid.Faults[i].Line = 0
		}
		invalid.Message = message
	}
	return written, err
}

var observationForm = regexp.MustCompile(`(?s)^\s*([^=\s]+)\s*=\s*(\w+)(?:@([^:\s]+))?\s*:\s*(\S.*)$`)

func (i Import) observations() (observe models.Observations, faults []models.Fault) {
	fault := func(format string, args ...any) {
		faults = append(faults, models.Fault{Field: "observe", Message: fmt.Sprintf(format, args...)})
	}
	observe = models.Observations{}
	for _, written := range i.Observe {
		match := observationForm.FindStringSubmatch(written)
		if match == nil {
			if strings.TrimSpace(written) != "" {
				fault("%.80q is not NAME=AS:SELECTOR; write, say, values=numbers:.price", written)
			}
			continue
		}
		if _, repeated := observe[match[1]]; repeated {
			fault("%.80q is given twice; give each observation a name of its own", match[1])
		}
		observe[match[1]] = models.Observation{As: models.Reading(match[2]), Attribute: match[3], Selector: strings.TrimSpace(match[4])}
	}
	return observe, faults
}
