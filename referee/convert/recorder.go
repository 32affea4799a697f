package convert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/bundle"
)

// Import is what a person adds to a Recorder flow to make a bundle of it.
type Import struct {
	// Project checks the bundle. Without a base URL, the site is the one that the flow was recorded on.
	Project models.Project
	// Title replaces the flow's.
	Title string
	// Rule is no-js-error if neither it nor Condition is given.
	Rule      string
	Condition string
	// Observe has observations in the form NAME=AS:SELECTOR, or NAME=AS@ATTRIBUTE:SELECTOR.
	Observe []string
	Account string
}

// Imported is a flow as a valid bundle in JSON. Warnings name all that could not be carried over as it was.
type Imported struct {
	Bundle   []byte
	Warnings []string
}

const notImported = "the flow cannot be imported"

// Recorder makes a bundle of a flow from the Recorder of Chrome DevTools. Its error lists every fault.
func (i Import) Recorder(file []byte) (Imported, error) {
	recorded, err := readFlow(file)
	if err != nil {
		return Imported{}, err
	}
	c := &carrier{flow: recorded, project: i.Project, fields: changedElements(recorded)}
	c.bundle = models.Bundle{Title: cmp.Or(strings.TrimSpace(i.Title), strings.TrimSpace(recorded.Title)), Rule: i.Rule, Condition: i.Condition}
	c.bundle.Setup.Account = i.Account
	if i.Rule == "" && i.Condition == "" {
		c.bundle.Rule = "no-js-error"
	}
	if c.bundle.Title == "" {
		c.faults = append(c.faults, models.Fault{Field: "title", Message: "the flow has none; give one that says what is wrong"})
	}
	for _, written := range i.Observe {
		c.observe(written)
	}
	c.carrySteps()
	if len(c.faults) > 0 {
		return Imported{}, &models.Error{Kind: models.ErrInvalid, Message: notImported, Faults: c.faults}
	}
	// Whoever reviews the finding has to know what is missing from it.
	c.bundle.Description = strings.Join(slices.Concat([]string{"Recorded with Chrome DevTools on " + c.site + "."}, c.warnings), "\n")

	encoded, err := json.MarshalIndent(c.bundle, "", "  ")
	if err != nil {
		return Imported{}, fmt.Errorf("encoding the bundle: %w", err)
	}
	written := []byte(markupEscapes.Replace(string(encoded)) + "\n")
	if err := validate(written, c.project); err != nil {
		return Imported{}, err
	}
	return Imported{Bundle: written, Warnings: c.warnings}, nil
}

// markupEscapes undoes what encoding/json does for HTML's sake, which would make "a >> b" unreadable.
var markupEscapes = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

func validate(written []byte, project models.Project) error {
	entries, err := bundle.ReadFor(written, project, "recorder")
	if err == nil {
		err = entries[0].Err
	}
	if invalid, known := errors.AsType[*models.Error](err); known {
		// The lines are those of a text that nobody has seen.
		for i := range invalid.Faults {
			invalid.Faults[i].Line = 0
		}
		invalid.Message = notImported
	}
	return err
}

var observationForm = regexp.MustCompile(`(?s)^\s*([^=\s]+)\s*=\s*(\w+)(?:@([^:\s]+))?\s*:\s*(\S.*)$`)

func (c *carrier) observe(written string) {
	fault := func(format string, args ...any) {
		c.faults = append(c.faults, models.Fault{Field: "observe", Message: fmt.Sprintf(format, args...)})
	}
	match := observationForm.FindStringSubmatch(written)
	if match == nil {
		if strings.TrimSpace(written) != "" {
			fault("%.80q is not NAME=AS:SELECTOR; write, say, values=numbers:.price", written)
		}
		return
	}
	if _, repeated := c.bundle.Observe[match[1]]; repeated {
		fault("%.80q is given twice; give each observation a name of its own", match[1])
	}
	if c.bundle.Observe == nil {
		c.bundle.Observe = models.Observations{}
	}
	c.bundle.Observe[match[1]] = models.Observation{As: models.Reading(match[2]), Attribute: match[3], Selector: strings.TrimSpace(match[4])}
}
