package convert

import (
	"cmp"
	"slices"
	"strings"

	"referee/models"
)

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
	observe, faults := i.observations()
	c.bundle.Observe, c.faults = observe, append(c.faults, faults...)
	c.carrySteps()
	if len(c.faults) > 0 {
		return Imported{}, &models.Error{Kind: models.ErrInvalid, Message: notImported, Faults: c.faults}
	}
	// Whoever reviews the finding has to know what is missing from it.
	c.bundle.Description = strings.Join(slices.Concat([]string{"Recorded with Chrome DevTools on " + c.site + "."}, c.warnings), "\n")

	written, err := write(c.bundle, c.project, notImported)
	if err != nil {
		return Imported{}, err
	}
	return Imported{Bundle: written, Warnings: c.warnings}, nil
}
