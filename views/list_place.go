package views

import (
	"fmt"
	"net/url"
	"strings"

	"referee/models"
)

// ListPlace is a list as a person has narrowed it. Addresses carry it, so that it lasts from the list to a finding and
// on to the next.
type ListPlace struct {
	Project string
	State   models.State
	Search  string
	Reason  models.Reason
	Rule    string
	// Cursor is empty on the first page.
	Cursor string
}

// PlaceIn reads what ListPlace's addresses carry.
func PlaceIn(project string, state models.State, query url.Values) ListPlace {
	return ListPlace{
		Project: project, State: state, Search: strings.TrimSpace(query.Get("q")),
		Reason: models.Reason(query.Get("reason")), Rule: query.Get("rule"), Cursor: query.Get("cursor"),
	}
}

// Query asks for the findings at the place.
func (p ListPlace) Query() models.FindingQuery {
	filter := models.FindingFilter{Search: p.Search, Reason: p.Reason, Rule: p.Rule, WithoutBlocked: p.foldsBlocked()}
	return models.FindingQuery{Project: p.Project, State: p.State, Cursor: p.Cursor, FindingFilter: filter}
}

// foldsBlocked is false in a search, which must not hide what it finds.
func (p ListPlace) foldsBlocked() bool {
	return p.State == models.StateSuspect && p.Reason == "" && p.Search == ""
}

func (p ListPlace) isNarrowed() bool { return p.Search != "" || p.Reason != "" || p.Rule != "" }

// URL returns the address of the list's page.
func (p ListPlace) URL() string { return p.carriedBy(ListURL(p.Project, p.State)) }

// FindingURL returns the address of a finding as one of the list.
func (p ListPlace) FindingURL(id int64) string { return p.at("").carriedBy(FindingURL(id)) }

// rowURL returns the address of the list's page, with the focus on a finding.
func (p ListPlace) rowURL(id int64) string { return p.URL() + "#" + rowID(id) }

func rowID(id int64) string { return fmt.Sprint("finding-", id) }

func (p ListPlace) at(cursor string) ListPlace {
	p.Cursor = cursor
	return p
}

func (p ListPlace) withReason(reason models.Reason) ListPlace {
	p.Reason = reason
	return p.at("")
}

func (p ListPlace) carriedBy(address string) string {
	for _, parameter := range [][2]string{{"q", p.Search}, {"reason", string(p.Reason)}, {"rule", p.Rule}, {"cursor", p.Cursor}} {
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
