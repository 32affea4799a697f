// Package inventory describes what a page offers a visitor: its controls, its forms and its lists. Only a survey takes
// one, for a finder. No verdict rests on it.
package inventory

import (
	"embed"
	"slices"
	"strings"
)

//go:embed js
var scripts embed.FS

// Script adds the command `inventory` to those of a replay's page script, whose scope it shares.
func Script() string {
	var source strings.Builder
	for _, name := range []string{"shapes", "naming", "lists", "prices", "controls", "forms", "page"} {
		content, _ := scripts.ReadFile("js/" + name + ".js")
		source.Write(content)
	}
	return "{\n" + source.String() + "}\n"
}

// Page is the inventory of a tab's top frame.
type Page struct {
	// Shape is the same for pages that are made from one template.
	Shape string `json:"shape"`
	// Stored sums up the storage, and the cookies that scripts can see.
	Stored   string `json:"stored"`
	Language string `json:"language"`
	// SignIn is set if the page is a form that asks for a password, and little else.
	SignIn   bool      `json:"signIn"`
	Controls []Control `json:"controls"`
	Forms    []Form    `json:"forms"`
	Lists    []List    `json:"lists"`
	// Heading is that of a page about one thing. Amounts are those of money that follow it, outside any list.
	Heading string  `json:"heading"`
	Amounts []Piece `json:"amounts"`
	// Failure says why there is nothing else.
	Failure string `json:"failure"`
}

// Type is how a control is used.
type Type string

// The types of control.
const (
	Link   Type = "link"
	Button Type = "button"
	// Clickable is any other element that asks for a click, as by its cursor.
	Clickable Type = "clickable"
	// Header is that of a table's column, where it can be clicked.
	Header   Type = "header"
	Checkbox Type = "checkbox"
	Radio    Type = "radio"
	Select   Type = "select"
	Field    Type = "field"
)

// Control is something that a visitor can see and use.
type Control struct {
	Type Type `json:"type"`
	// Locator is Playwright's, and has this one match.
	Locator string `json:"locator"`
	Name    string `json:"name"`
	// Kind is the same for controls that are made from one template, such as the button of each row.
	Kind string `json:"kind"`
	// Group is the same for controls that stand side by side.
	Group string `json:"group"`
	// Marks are the words in its markup that may say what it does: its ID, its classes, its icons and its addresses.
	Marks string `json:"marks"`
	// Context is the text of its row or its dialog, and Section the heading that it stands under.
	Context string `json:"context"`
	Section string `json:"section"`
	// URL is empty for a link that only a script follows.
	URL string `json:"url"`
	// Leaves is set if it opens a tab, a download or another program.
	Leaves bool `json:"leaves"`
	// Acts is set if a link's markup says that it writes or opens something, and does not lead to a page.
	Acts bool `json:"acts"`
	// InFrame is set in the site's header, navigation and footer.
	InFrame bool `json:"inFrame"`
	InList  bool `json:"inList"`
	// Form counts from 1, and is 0 outside any.
	Form    int  `json:"form"`
	Submits bool `json:"submits"`

	// Input is the type of a field.
	Input       string   `json:"input"`
	Placeholder string   `json:"placeholder"`
	Value       string   `json:"value"`
	Options     []string `json:"options"`
	Required    bool     `json:"required"`
	Checked     bool     `json:"checked"`
	Pattern     string   `json:"pattern"`
	Min         string   `json:"min"`
	Max         string   `json:"max"`
	MinLength   int      `json:"minLength"`
	MaxLength   int      `json:"maxLength"`
}

// Form is a form element, or some fields with the buttons that stand beside them.
type Form struct {
	// Action is the address that it says it is sent to.
	Action string `json:"action"`
	// Posts is set if its markup says so. Searches is set if it is made for a search.
	Posts    bool `json:"posts"`
	Searches bool `json:"searches"`
}

// List is some items of one shape: cards, lines or a table's rows.
type List struct {
	Items []Item `json:"items"`
	// Columns are the parts that every item has once.
	Columns []Column `json:"columns"`
	// Total is the amount that follows the list under that name.
	Total *Piece `json:"total"`
	// Counted is set if an item states a quantity other than one.
	Counted bool `json:"counted"`
}

// Item is one of a list's.
type Item struct {
	Text string `json:"text"`
	// URL is set if all of its links lead to one page, and Selector is then CSS that finds the item by that.
	URL      string `json:"url"`
	Selector string `json:"selector"`
	Pictured bool   `json:"pictured"`
}

// Column is a part that every item of a list has.
type Column struct {
	// Locator finds it in all items. Within is CSS that follows an item's own.
	Locator string  `json:"locator"`
	Within  string  `json:"within"`
	Cells   []Piece `json:"cells"`
	// Money is set if each cell is an amount and nothing else, and Figures if each is that or a bare number.
	Money   bool `json:"money"`
	Figures bool `json:"figures"`
	// Title is set for the part that names its item.
	Title bool `json:"title"`
	// Sorted is the aria-sort of a table's column.
	Sorted string `json:"sorted"`
}

// Piece is a text on the page.
type Piece struct {
	Text string `json:"text"`
	// Locator is left out for a cell, and where the piece has none of its own.
	Locator string `json:"locator"`
	// Number is the one in the text as a replay reads it, if it has one.
	Number *float64 `json:"-"`
}

// Pieces lists those that may hold a number, to be filled in.
func (p Page) Pieces() (pieces []*Piece) {
	add := func(some []Piece) {
		for i := range some {
			pieces = append(pieces, &some[i])
		}
	}
	add(p.Amounts)
	for _, list := range p.Lists {
		if list.Total != nil {
			pieces = append(pieces, list.Total)
		}
		for _, column := range list.Columns {
			if column.Figures {
				add(column.Cells)
			}
		}
	}
	return pieces
}

// Find returns the control with a locator.
func (p Page) Find(locator string) (Control, bool) {
	if i := slices.IndexFunc(p.Controls, func(c Control) bool { return c.Locator == locator }); i >= 0 {
		return p.Controls[i], true
	}
	return Control{}, false
}

// InForm lists a form's controls, in the order of the page.
func (p Page) InForm(form int) []Control {
	return slices.DeleteFunc(slices.Clone(p.Controls), func(c Control) bool { return form == 0 || c.Form != form })
}

// Numbers returns the column's, or nothing if a cell has none.
func (c Column) Numbers() (numbers []float64) {
	for _, cell := range c.Cells {
		if cell.Number == nil {
			return nil
		}
		numbers = append(numbers, *cell.Number)
	}
	return numbers
}

// Texts returns the column's.
func (c Column) Texts() (texts []string) {
	for _, cell := range c.Cells {
		texts = append(texts, cell.Text)
	}
	return texts
}
