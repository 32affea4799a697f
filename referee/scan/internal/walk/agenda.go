package walk

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/scan/internal/entries"
)

// move is the steps of one task, or the loading of an address.
type move []models.Step

func loading(address string) move { return move{{Action: models.ActionGoto, URL: address}} }

func (m move) loads() bool { return m[0].Action == models.ActionGoto }

// place is a state of a page, with the way that once led to it.
type place struct {
	address string
	depth   int
	way     []move
	// opened counts the last moves of the way that were made at this address, such as the click that opens a menu.
	opened int
}

func (p place) openers() []move { return p.way[len(p.way)-p.opened:] }

// task is one thing to try. For a form, its control is the first field.
type task struct {
	place
	control inventory.Control
	// option is to be chosen in the control, or in the form's select that chooser names.
	option, chooser string
	// sends is set for a form. It is sent by its own button, unless button names another.
	sends  bool
	button string
	// awkward goes in every field that it fits, or only in the one that only names.
	awkward *entries.Awkward
	only    string
	// acts is set unless it only follows a link.
	acts bool
	// leadsOn is set if it carries a change further, as from a cart to its checkout.
	leadsOn bool
	retried bool

	// rank says how soon it is due, and lot decides between equals.
	rank int
	lot  string
}

// The ranks. Each further control of a kind, and each less telling value, comes one later.
const (
	rankLeadsOn = iota
	rankFirst
	rankUsual
	rankAwkward
)

// How many controls of one kind are tried. The frame is the same on every page.
const (
	mostOfAKind     = 8
	mostFormsOfKind = 2
	mostTasks       = 20_000
)

// kind is the same for tasks that try the same on controls from one template.
func (t *task) kind() string {
	var value string
	if t.awkward != nil {
		value = t.awkward.Name
	}
	return fmt.Sprint(t.control.Kind, t.option, t.chooser, t.sends, t.button, value, t.only)
}

func (t *task) identity() string {
	page, _, _ := strings.Cut(t.address, "?")
	if t.control.InFrame {
		page = ""
	}
	return fmt.Sprint(t.kind(), page, t.control.Locator, t.control.URL)
}

// agenda holds the tasks that wait.
type agenda struct {
	seed    int
	waiting []*task
	known   map[string]bool
	ofKind  map[string]int
}

func newAgenda(seed int) agenda {
	return agenda{seed: seed, known: map[string]bool{}, ofKind: map[string]int{}}
}

// add takes a task once, unless it has enough of that kind.
func (a *agenda) add(t *task) {
	identity, earlier, most := t.identity(), a.ofKind[t.kind()], mostOfAKind
	if t.sends {
		most = mostFormsOfKind
	}
	if a.known[identity] || earlier >= most || len(a.known) >= mostTasks {
		return
	}
	a.known[identity] = true
	a.ofKind[t.kind()]++
	t.rank += earlier
	t.lot = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, a.seed, identity)))
	a.waiting = append(a.waiting, t)
}

// addFirst puts a task before all others, and in place of one that would do the same.
func (a *agenda) addFirst(t *task) {
	identity := t.identity()
	a.known[identity] = true
	t.rank, t.lot = rankLeadsOn, ""
	a.waiting = slices.Insert(slices.DeleteFunc(a.waiting, func(other *task) bool { return other.identity() == identity }), 0, t)
}

func (a *agenda) has(acting bool) bool {
	return slices.ContainsFunc(a.waiting, func(t *task) bool { return acting || !t.acts })
}

// take returns the task that is due. Among equals, one that is at hand spares the loading of a page.
func (a *agenda) take(acting bool, atHand func(*task) bool) *task {
	distance := func(t *task) int {
		if t.rank == rankLeadsOn || atHand(t) {
			return 0
		}
		return 1
	}
	var due *task
	for _, t := range a.waiting {
		switch {
		case t.acts && !acting, due != nil && t.rank > due.rank:
		case due == nil, cmp.Or(t.rank-due.rank, distance(t)-distance(due), cmp.Compare(t.lot, due.lot)) < 0:
			due = t
		}
	}
	a.waiting = slices.DeleteFunc(a.waiting, func(t *task) bool { return t == due })
	return due
}

func (a *agenda) dropKind(kind string) {
	a.waiting = slices.DeleteFunc(a.waiting, func(t *task) bool { return t.control.Kind == kind })
}
