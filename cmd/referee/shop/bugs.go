package shop

import (
	"slices"
	"strings"
)

// typo is a bug in a script: the text that the buggy release has in place of the right one.
type typo struct{ right, wrong string }

var (
	// The button of /calculator throws.
	calculatorBug = typo{"fields.depth.value", "fields.height.value"}
	// On /saplings, the last name lands in the first name's field, the total is not rounded, and the button is dead.
	saplingBugs = []typo{{"fields.last.value =", "fields.first.value ="}, {".toFixed(2)", ""}, {"'click'", "'clicked'"}}
	// The third party's widget on /reviews throws as it loads.
	widgetBug = typo{"summary.stars", "summary.rating.stars"}
)

// cards lays out a category's products, with that category's bug.
func (s *Shop) cards(category string, products []product, order string) []card {
	cards := cardsOf(products, order)
	if !s.buggy() {
		return cards
	}
	if category == "garden" && order == lowestPrice {
		slices.SortStableFunc(cards, func(a, b card) int { return strings.Compare(a.Price.String(), b.Price.String()) })
	}
	var shown []card
	for _, c := range cards {
		switch {
		case category == "seeds":
			c.Price = 0
		case c.ID == 202: // in tools
			c.Image = strings.Replace(c.Image, ".svg", ".png", 1)
		case c.ID == 302: // in pots
			shown = append(shown, c)
		case c.ID == 504: // in bulbs
			c.Price *= 100
		}
		shown = append(shown, c)
	}
	return shown
}

// priceOnProductPage is last season's price for one product, and so differs from its listing.
func (s *Shop) priceOnProductPage(p product) pence {
	if s.buggy() && p.ID == 601 {
		return p.Price + 400
	}
	return p.Price
}

// giftSetTotal leaves out the last part.
func (s *Shop) giftSetTotal(parts []card) pence {
	if s.buggy() {
		parts = parts[:len(parts)-1]
	}
	return totalOf(parts)
}

// hidesVAT is the one bug with several places: the cart, the gift set and the tomato kit.
func (s *Shop) hidesVAT() bool { return s.buggy() }

func (s *Shop) checkoutFails() bool { return s.buggy() }

// deliverySlotsFail counts in place of rolling dice: of any three requests in a row, exactly one fails.
func (s *Shop) deliverySlotsFail() bool { return s.buggy() && s.slotRequests.Add(1)%3 == 1 }

// searchFinds has the preview's own bug: there the search looks only at the start of a name.
func (s *Shop) searchFinds(name, query string) bool {
	if s.preview && s.buggy() {
		return strings.HasPrefix(name, query)
	}
	return strings.Contains(name, query)
}
