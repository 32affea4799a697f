// Package walk uses a site as a visitor would: it follows the links that only a script can, and if it may act it
// presses buttons, chooses options and sends forms. It knows no rule. What each step led to goes to the scan.
package walk

import (
	"context"
	"errors"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/replay"
	"referee/referee/scan/internal/entries"
)

// Scan is what a walk works for.
type Scan interface {
	// Address returns the form in which the scan knows a URL, or "" if it keeps off that.
	Address(url string) string
	// Wants reports whether the page behind a link will be seen only if the walk follows it.
	Wants(link inventory.Control) bool
	// Allow waits for the turn of one more task, and reports whether the bounds leave room for it.
	Allow(ctx context.Context) (bool, error)
	Examine(Trial)
}

// Trial is one step of a walk, and what it led to.
type Trial struct {
	// Seen lacks the signals that the walk's own values may rightly have caused.
	Seen replay.Recording
	// Page is the address at which the step was done, and Deed says what was done there.
	Page, Deed string
	// Depth counts the links from a start page.
	Depth int
	// Ways are steps that may lead here from a clean browser, the shortest first. Their last Kept steps make the claim.
	Ways [][]models.Step
	Kept int
	// Way is the one of them by which the walk found the control.
	Way []models.Step
	// Wrote is set if the trip has sent the site something.
	Wrote bool
	// MadeUp is set if the step sent values of the walk's own, for which there may rightly be no page.
	MadeUp bool
	// Order is the one that the step has asked of a list.
	Order Order
}

// Settings are those of one walk.
type Settings struct {
	Act  bool
	Seed int
	// Depth bounds the links that are followed from a start page.
	Depth int
	// Landing is where a login lands, if the walk has one.
	Landing string
	// SignedIn is set if it has an account of any kind.
	SignedIn bool
	// ClicksOnly is set if loading an address loses the session, or finds no page.
	ClicksOnly bool
}

// ErrLoginLost is the end of a trip that began on a sign-in page.
var ErrLoginLost = errors.New("the login ends on a sign-in page")

// Walk is what is known of a site's controls. Only one trip is made at a time.
type Walk struct {
	scan     Scan
	settings Settings
	agenda   agenda
	maker    *entries.Maker
	// typed has the texts that the walk has entered. Any other in a field is the site's own.
	typed map[string]bool
	// links has the first link to each address, in case loading that address finds no page.
	links map[string]*task
	// unloadable has the addresses that only a click leads to, and entrances the clicks that have led to each address.
	unloadable map[string]bool
	entrances  map[string][]move
	// changes counts how often each kind of link has been a way on from a change, and followed how often it was taken.
	changes, followed map[string]int
	avoided           map[string]bool
	// lost counts the tasks whose control could not be found again, or used.
	lost int
	// sentLong is set once the site may show a text that no layout is made for.
	sentLong bool
}

// New begins a walk.
func New(scan Scan, settings Settings) *Walk {
	return &Walk{
		scan: scan, settings: settings, agenda: newAgenda(settings.Seed), maker: entries.NewMaker(settings.Seed),
		typed: map[string]bool{}, links: map[string]*task{}, unloadable: map[string]bool{}, entrances: map[string][]move{},
		changes: map[string]int{}, followed: map[string]int{}, avoided: map[string]bool{},
	}
}

// Note takes in a page that was opened by its address.
func (w *Walk) Note(address string, depth int, page inventory.Page) {
	w.plan(place{address: address, depth: depth, way: []move{loading(address)}}, page)
}

// NoteLanding takes in the page that the login leaves open, where loading its address gives another.
func (w *Walk) NoteLanding(page inventory.Page) {
	w.unloadable[w.settings.Landing] = true
	w.plan(place{address: w.settings.Landing}, page)
}

// Click has the walk follow the link to an address that the server does not know. An application in the page may.
func (w *Walk) Click(address string) {
	w.unloadable[address] = true
	if link := w.links[address]; link != nil {
		w.agenda.add(link)
	}
}

// HasWork reports whether a trip would have something to do.
func (w *Walk) HasWork(acting bool) bool { return w.agenda.has(acting) }

// Left counts the tasks that were not done, and the kinds of control that were kept off.
func (w *Walk) Left() (untried, avoided int) { return len(w.agenda.waiting) + w.lost, len(w.avoided) }
