package handlers

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// settingsDraft is a posted tab on its way into the project.
type settingsDraft struct {
	tab  settingsTab
	form views.Form
	// base is the version that the form was filled from. It is zero if the form does not say.
	base models.ProjectVersion
	// appliedTo is the number of the version that the draft was last applied to.
	appliedTo int
}

func (p *Pages) postedDraft(c echo.Context, tab settingsTab) (*settingsDraft, error) {
	posted, err := c.FormParams()
	if err != nil {
		return nil, models.Errorf(models.ErrInvalid, "the form could not be read; go back and send it again")
	}
	draft := &settingsDraft{tab: tab, form: views.Form{Values: url.Values{}}}
	for name, values := range posted {
		for _, value := range values {
			// Browsers post the line ends of a text area as CRLF, which would count as a change.
			draft.form.Values.Add(name, strings.ReplaceAll(value, "\r\n", "\n"))
		}
	}
	if number := posted.Get(versionField); number != "" {
		if draft.base, err = p.versionOf(c, number); err != nil {
			return nil, err
		}
	}
	return draft, nil
}

func (p *Pages) versionOf(c echo.Context, text string) (models.ProjectVersion, error) {
	number, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return models.ProjectVersion{}, models.Errorf(models.ErrNotFound, "the settings have no version %.20q", text)
	}
	version, _, err := p.store.SealedProjectVersion(contextOf(c), c.Param("slug"), int(number))
	return version, err
}

// applyTo returns the project as the draft would leave it.
func (d *settingsDraft) applyTo(current models.ProjectVersion) (models.Project, error) {
	var conflicts []models.Fault
	if d.base.Version != 0 && d.base.Version != current.Version {
		conflicts = mergeFields(d.form.Values, d.tab.fill(d.base.Project), d.tab.fill(current.Project))
	}
	d.appliedTo = current.Version
	d.form.Values.Set(versionField, strconv.Itoa(current.Version))
	if len(conflicts) > 0 {
		return models.Project{}, &models.Error{Kind: models.ErrConflict, Message: "someone else changed the same settings", Faults: conflicts}
	}
	read := views.Form{Values: d.form.Values}
	d.tab.read(&read, &current.Project)
	if len(read.Faults) > 0 {
		return models.Project{}, &models.Error{Kind: models.ErrInvalid, Message: "the form is not valid", Faults: read.Faults}
	}
	return current.Project, nil
}

// mergeFields brings into mine what others have changed since base, and reports where both sides differ from it.
// A list counts as one field, because its rows may have moved.
func mergeFields(mine, base, theirs url.Values) (conflicts []models.Fault) {
	var groups []string
	for _, name := range slices.Concat(slices.Collect(maps.Keys(base)), slices.Collect(maps.Keys(theirs))) {
		groups = append(groups, groupOf(name))
	}
	slices.Sort(groups)
	for _, group := range slices.Compact(groups) {
		my, old, their := fieldsOf(mine, group), fieldsOf(base, group), fieldsOf(theirs, group)
		switch {
		case maps.Equal(their, old), maps.Equal(their, my):
		case maps.Equal(my, old):
			maps.DeleteFunc(mine, func(name string, _ []string) bool { return groupOf(name) == group })
			for name, values := range theirs {
				if groupOf(name) == group {
					mine[name] = values
				}
			}
		default:
			conflicts = append(conflicts, models.Fault{Field: group, Message: conflictMessage(their[group])})
		}
	}
	return conflicts
}

func groupOf(field string) string {
	group, _, _ := strings.Cut(field, "[")
	return group
}

// fieldsOf leaves out empty fields, since a browser posts a blank row but not an unticked box.
func fieldsOf(values url.Values, group string) map[string]string {
	fields := map[string]string{}
	for name := range values {
		if value := strings.TrimSpace(values.Get(name)); value != "" && groupOf(name) == group {
			fields[name] = value
		}
	}
	return fields
}

func conflictMessage(theirs string) string {
	const longest = 60
	if theirs == "" || len(theirs) > longest || strings.Contains(theirs, "\n") {
		return "someone else changed this while you were editing; see their change under History, or save again to replace it with yours"
	}
	return fmt.Sprintf("someone else changed this to %s while you were editing; save again to replace their value with yours", theirs)
}
