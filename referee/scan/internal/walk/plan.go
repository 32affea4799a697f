package walk

import (
	"regexp"
	"slices"

	"referee/referee/internal/inventory"
	"referee/referee/scan/internal/caution"
	"referee/referee/scan/internal/entries"
)

const (
	// longestWay bounds the moves to a state, on a site that has states without end.
	longestWay = 14
	// mostOptions is how many of a select's are tried, unless it sorts.
	mostOptions = 6
)

// plan makes tasks of what a page offers.
func (w *Walk) plan(at place, page inventory.Page) {
	if len(at.way) > longestWay {
		return
	}
	for _, control := range page.Controls {
		switch {
		case control.Type == inventory.Link:
			w.planLink(at, control)
		case !w.settings.Act, control.Type == inventory.Field, w.keepsOff(control, page):
		case control.Submits && len(fieldsOf(page, control.Form)) > 0:
		case control.Type != inventory.Button && isSent(page, control.Form):
		default:
			w.planControl(at, control, page)
		}
	}
	for number := 1; number <= len(page.Forms) && w.settings.Act; number++ {
		w.planForm(at, page, number)
	}
}

func (w *Walk) planLink(at place, link inventory.Control) {
	next := &task{place: at, control: link, rank: rankFirst, acts: link.Acts}
	switch address := w.scan.Address(link.URL); {
	case link.Leaves, link.URL != "" && address == "":
	case link.URL != "" && !link.Acts:
		if caution.Link(address, link.Name) || at.depth >= w.settings.Depth {
			return
		}
		if w.links[address] == nil {
			w.links[address] = next
		}
		if w.scan.Wants(link) || w.unloadable[address] && !w.settings.ClicksOnly && len(w.entrances[address]) == 0 {
			w.agenda.add(next)
		}
	case w.keepsOff(link, inventory.Page{}):
	case link.Acts || caution.Link("", link.Name):
		if next.acts, next.rank = true, rankUsual; w.settings.Act {
			w.agenda.add(next)
		}
	case at.depth < w.settings.Depth:
		w.agenda.add(next)
	}
}

func (w *Walk) planControl(at place, control inventory.Control, page inventory.Page) {
	rank := rankUsual
	if orderOf(control.Name, control).By != "" {
		rank = rankFirst
	}
	if control.Type != inventory.Select || len(control.Options) == 0 {
		// A tick in a form may be a setting, so only a box outside any is unticked.
		if !control.Checked || control.Type == inventory.Checkbox && control.Form == 0 {
			w.agenda.add(&task{place: at, control: control, acts: true, rank: rank})
		}
		return
	}
	for i, option := range otherOptions(control) {
		next := &task{place: at, control: control, option: option, acts: true, rank: rankUsual + i}
		switch {
		case orderOf(option, control).By != "" && len(page.Lists) > 0:
			next.rank = rankFirst
		case i >= mostOptions:
			continue
		}
		w.agenda.add(next)
	}
}

func otherOptions(control inventory.Control) []string {
	return slices.DeleteFunc(slices.Clone(control.Options), func(option string) bool { return option == control.Value || caution.Label(option) })
}

func (w *Walk) planForm(at place, page inventory.Page, number int) {
	fields := fieldsOf(page, number)
	if !isSent(page, number) || !w.maySend(page, number) {
		return
	}
	first, reads, edits := formControl(page, number), onlyReads(page.Forms[number-1]), w.edits(page, number)
	add := func(rank int, next task) {
		next.place, next.control, next.sends, next.acts, next.rank = at, first, true, true, rank
		w.agenda.add(&next)
	}
	add(rankFirst, task{})
	primary, _ := senderOf(page, number)
	for _, control := range page.InForm(number) {
		if control.Submits && control.Locator != primary.Locator && !w.keepsOff(control, page) {
			add(rankUsual, task{button: control.Locator})
		}
	}

	// A search is harmless and quick, so each of its options meets the brackets at once.
	var withOptions *entries.Awkward
	awkwardRank, optionRank := rankAwkward, rankAwkward
	if reads {
		withOptions, awkwardRank, optionRank = &entries.Brackets, rankFirst, rankFirst
	}
	for _, control := range fields {
		if edits || control.Type == inventory.Field || control.Checked || w.keepsOff(control, page) {
			continue
		}
		options := []string{""}
		if control.Type == inventory.Select {
			options = otherOptions(control)
		}
		for i, option := range options[:min(len(options), mostOptions)] {
			add(optionRank+i/3, task{chooser: control.Locator, option: option, awkward: withOptions})
		}
	}
	for i, awkward := range entries.Awkwards() {
		fitting := slices.DeleteFunc(slices.Clone(fields), func(field inventory.Control) bool { return !awkward.Fits(field) || w.isTheSites(field, page) })
		if len(fitting) > 0 {
			add(awkwardRank+(i+1)/2, task{awkward: &awkward})
		}
		// One field's validation may hide what another does with the value.
		if len(fitting) > 1 && (i < 2 || awkward.Value == "") {
			for _, field := range fitting[:min(len(fitting), mostOptions)] {
				add(awkwardRank+i+mostOfAKind/2, task{awkward: &awkward, only: field.Locator})
			}
		}
	}
}

// keepsOff also takes note, so that the report can say how much was left alone.
func (w *Walk) keepsOff(control inventory.Control, page inventory.Page) bool {
	if w.avoided[control.Kind] || caution.Control(control) || control.Form > 0 && !w.maySend(page, control.Form) {
		w.avoided[control.Kind] = true
	}
	return w.avoided[control.Kind] || control.Leaves
}

var (
	leadsOn  = regexp.MustCompile(` (?:cart|basket|bag|check ?out|continue|next|proceed|review|pay|payment|order|finish|confirm|complete) `)
	goesBack = regexp.MustCompile(` (?:add|shopping|back|history|previous) `)
)

// mostRuns is how often one flow is walked, each time with more changes gathered.
const mostRuns = 3

// planFromChange follows the link that a change has made worth a second look, such as that of a cart whose count has risen.
func (w *Walk) planFromChange(at place, before, after inventory.Page, wrote bool) {
	for _, link := range after.Controls {
		old := slices.IndexFunc(before.Controls, func(c inventory.Control) bool { return c.Kind == link.Kind })
		hasChanged := old >= 0 && !slices.ContainsFunc(before.Controls, func(c inventory.Control) bool { return c.Kind == link.Kind && c.Name == link.Name })
		isWayOn := hasChanged || wrote && link.InFrame && isOnward(link)
		if !isWayOn || link.InList || link.Type == inventory.Field || link.Form > 0 || !w.mayFollow(link, after) {
			continue
		}
		// A button whose words change has only been switched.
		if link.Type != inventory.Link && !leadsOn.MatchString(caution.Words(link.Name+" "+link.Marks)) || goesBack.MatchString(caution.Words(link.Name)) {
			continue
		}
		if w.changes[link.Kind]++; slices.Contains([]int{1, 3, 6}, w.changes[link.Kind]) {
			w.agenda.addFirst(&task{place: at, control: link, acts: true, leadsOn: true})
		}
		return
	}
}

// planOnward takes the next step of a flow, and reports whether the page has one.
func (w *Walk) planOnward(at place, page inventory.Page) bool {
	for _, control := range slices.Backward(page.Controls) {
		isPressed := control.Type == inventory.Link || control.Type == inventory.Button
		if !isPressed || control.InFrame || control.InList || !isOnward(control) || w.followed[control.Kind] >= mostRuns || !w.mayFollow(control, page) {
			continue
		}
		w.followed[control.Kind]++
		next := &task{place: at, control: control, acts: true, leadsOn: true}
		if len(fieldsOf(page, control.Form)) > 0 {
			next.control, next.sends = formControl(page, control.Form), true
			if primary, _ := senderOf(page, control.Form); primary.Locator != control.Locator {
				next.button = control.Locator
			}
		}
		w.agenda.addFirst(next)
		return true
	}
	return false
}

func isOnward(control inventory.Control) bool {
	words := caution.Words(control.Name)
	return leadsOn.MatchString(words) && !goesBack.MatchString(words)
}

func (w *Walk) mayFollow(control inventory.Control, page inventory.Page) bool {
	return (control.URL == "" || w.scan.Address(control.URL) != "") && !w.keepsOff(control, page)
}
