package views

import (
	"net/url"
	"slices"
	"strconv"

	"referee/models"
)

// navigationEntry leads to /projects/{slug}/{section}.
type navigationEntry struct {
	section string
	label   string
	icon    glyph
	// state is set on the lists of findings, and picks the count.
	state models.State
}

func navigationGroups() [][]navigationEntry {
	return [][]navigationEntry{
		{
			{section: "queue", label: "Approval queue", icon: iconInbox, state: models.StateQueued},
			{section: "suspects", label: "Suspects", icon: iconSearch, state: models.StateSuspect},
			{section: "filed", label: "Filed", icon: iconFlag, state: models.StateFiled},
		},
		{
			{section: "pending", label: "Pending", icon: iconClock, state: models.StatePending},
			{section: "rejected", label: "Rejected", icon: iconBan, state: models.StateRejected},
			{section: "dismissed", label: "Dismissed", icon: iconArchive, state: models.StateDismissed},
			{section: "fixed", label: "Fixed", icon: iconCheck, state: models.StateFixed},
		},
		{
			{section: "alerts", label: "Alerts", icon: iconBell},
			{section: "rules", label: "Rules", icon: iconScales},
			{section: "memory", label: "Memory", icon: iconBookmark},
			{section: "insights", label: "Insights", icon: iconBars},
			{section: "scans", label: "Scans", icon: iconRadar},
			{section: "import", label: "Import", icon: iconUpload},
			{section: "settings", label: "Settings", icon: iconSliders},
		},
	}
}

// listOf returns the entry of the list that holds findings in a state. A state with no list gets the queue's.
func listOf(state models.State) navigationEntry {
	entries := slices.Concat(navigationGroups()...)
	return entries[max(0, slices.IndexFunc(entries, func(entry navigationEntry) bool { return entry.state == state }))]
}

// ProjectURL returns the path of one of a project's pages.
func ProjectURL(slug, section string) string {
	return "/projects/" + url.PathEscape(slug) + "/" + section
}

// ListURL returns the path of the list of a project's findings in a state.
func ListURL(slug string, state models.State) string {
	return ProjectURL(slug, listOf(state).section)
}

// FindingURL returns the path of a finding's page.
func FindingURL(id int64) string {
	return "/findings/" + strconv.FormatInt(id, 10)
}
