package views

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"referee/models"
)

// ListPlace is a list as a person has narrowed it. Addresses carry it, so that it lasts from the list to a finding and
// on to the next.
type ListPlace struct {
	Project     string
	State       models.State
	Search      string
	Reason      models.Reason
	Rule        string
	Environment string
	// Show is ShowNoRule or ShowAll among the suspects, and empty until one is chosen.
	Show string
	// Cursor is empty on the first page.
	Cursor string
	// Sample is set for the findings of a sample, which takes the place of the list.
	Sample int64
}

// The two ways of showing the suspects.
const (
	ShowNoRule = "no-rule"
	ShowAll    = "all"
)

// PlaceIn reads what ListPlace's addresses carry.
func PlaceIn(project string, state models.State, query url.Values) ListPlace {
	sample, _ := strconv.ParseInt(query.Get("sample"), 10, 64) // Without a number there is no sample.
	return ListPlace{
		Sample: sample, Project: project, State: state, Search: strings.TrimSpace(query.Get("q")), Environment: query.Get("environment"),
		Reason: models.Reason(query.Get("reason")), Rule: query.Get("rule"), Show: query.Get("show"), Cursor: query.Get("cursor"),
	}
}

// Query asks for the findings at the place.
func (p ListPlace) Query() models.FindingQuery {
	filter := models.FindingFilter{
		Search: p.Search, Reason: p.Reason, Rule: p.Rule, Environment: p.Environment, WithoutBlocked: p.foldsBlocked(), NoRule: p.showsNoRule(),
	}
	return models.FindingQuery{Project: p.Project, State: p.State, Cursor: p.Cursor, FindingFilter: filter}
}

func (p ListPlace) showsNoRule() bool { return p.State == models.StateSuspect && p.Show == ShowNoRule }

// OpenedOn is the place at which a list with these counts opens: for the suspects, those that have no rule, if there are any.
func (p ListPlace) OpenedOn(counts []models.FindingCount) ListPlace {
	if p == (ListPlace{Project: p.Project, State: models.StateSuspect}) && slices.ContainsFunc(counts, models.FindingCount.HasNoRule) {
		p.Show = ShowNoRule
	}
	return p
}

// foldsBlocked is false where nothing could say how many it has hidden.
func (p ListPlace) foldsBlocked() bool {
	return p.State == models.StateSuspect && p.Reason == "" && p.isCounted()
}

// isCounted reports whether the counts by reason and rule are those of the place.
func (p ListPlace) isCounted() bool { return p.Search == "" && p.Environment == "" }

func (p ListPlace) isNarrowed() bool { return !p.isCounted() || p.Reason != "" || p.Rule != "" }

// URL returns the address of the list's page.
func (p ListPlace) URL() string {
	if p.Sample != 0 {
		return ProjectURL(p.Project, "samples")
	}
	return p.carriedBy(ListURL(p.Project, p.State))
}

// FindingURL returns the address of a finding as one of the list.
func (p ListPlace) FindingURL(id int64) string { return p.carriedBy(FindingURL(id)) }

// rowURL returns the address of the page of the list that has a finding, with the focus on that.
func (p ListPlace) rowURL(id int64) string {
	return withParameter(p.URL(), "row", fmt.Sprint(id)) + "#" + rowID(id)
}

func (p ListPlace) label() string {
	switch {
	case p.Sample != 0:
		return fmt.Sprint("Sample ", p.Sample)
	case p.isNarrowed():
		return listOf(p.State).label + " (filtered)"
	default:
		return listOf(p.State).label
	}
}

func rowID(id int64) string { return fmt.Sprint("finding-", id) }

func (p ListPlace) at(cursor string) ListPlace {
	p.Cursor = cursor
	return p
}

func (p ListPlace) withReason(reason models.Reason) ListPlace {
	p.Reason, p.Show = reason, ""
	if reason == "" && p.State == models.StateSuspect {
		p.Show = ShowAll
	}
	return p.at("")
}

func (p ListPlace) withNoRule() ListPlace {
	p.Reason, p.Show = "", ShowNoRule
	return p.at("")
}

func (p ListPlace) carriedBy(address string) string {
	if p.Sample != 0 {
		return withParameter(address, "sample", fmt.Sprint(p.Sample))
	}
	for _, parameter := range [][2]string{
		{"q", p.Search}, {"reason", string(p.Reason)}, {"rule", p.Rule}, {"environment", p.Environment}, {"show", p.Show}, {"cursor", p.Cursor},
	} {
		if parameter[1] != "" {
			address = withParameter(address, parameter[0], parameter[1])
		}
	}
	return address
}

func withParameter(address, name, value string) string {
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return address + separator + name + "=" + url.QueryEscape(value)
}
