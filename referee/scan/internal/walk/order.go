package walk

import (
	"regexp"
	"strings"

	"referee/referee/internal/inventory"
	"referee/referee/scan/internal/caution"
)

// By is what a list is sorted by.
type By string

// What a label may ask for. A table's header leaves it to the table to say which column is sorted, and which way.
const (
	ByPrice  By = "price"
	ByName   By = "name"
	ByColumn By = "column"
)

// Order is one that a control's own words promise.
type Order struct {
	By         By
	Descending bool
	// Control is the same wherever that control is.
	Control string
}

var (
	aboutPrice = regexp.MustCompile(` (?:price|prices|cost|preis|prix|precio|prijs) `)
	aboutName  = regexp.MustCompile(` (?:name|title|alphabetical|alphabetically) `)
	aboutSort  = regexp.MustCompile(` (?:sort|sorting|sortby|order|orderby) `)
	upwards    = regexp.MustCompile(` (?:low(?:est)? (?:to )?high(?:est)?|asc|ascending|aufsteigend|croissant|oplopend|cheapest) |^ (?:price )?lowest `)
	downwards  = regexp.MustCompile(` (?:high(?:est)? (?:to )?low(?:est)?|desc|descending|absteigend|décroissant|aflopend|most expensive) |^ (?:price )?highest `)
	aToZ       = regexp.MustCompile(` a (?:to )?z `)
	zToA       = regexp.MustCompile(` z (?:to )?a `)
)

// orderOf reads the label of a control or of its option. One that does not name both the value and the direction promises nothing.
func orderOf(label string, control inventory.Control) Order {
	if control.Type == inventory.Header {
		return Order{By: ByColumn, Control: control.Kind}
	}
	words := caution.Words(strings.NewReplacer("↑", " asc ", "↓", " desc ").Replace(label))
	up, down := upwards.MatchString(words), downwards.MatchString(words)
	// A link called “A to Z” may well be an index.
	sorts := control.Type == inventory.Select || aboutSort.MatchString(words+caution.Words(control.Marks+" "+control.Section))
	order := Order{Descending: down || zToA.MatchString(words), Control: control.Group}
	if control.Type == inventory.Select {
		order.Control = control.Kind
	}
	switch {
	case up != down && (aboutPrice.MatchString(words) || strings.Contains(words, " cheapest ") || strings.Contains(words, " expensive ")):
		order.By = ByPrice
	case aboutName.MatchString(words) && up != down, (sorts || aboutName.MatchString(words)) && aToZ.MatchString(words) != zToA.MatchString(words):
		order.By = ByName
	default:
		return Order{}
	}
	return order
}
