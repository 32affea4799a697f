package shop

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// The values of the sort control.
const (
	lowestPrice  = "price-asc"
	highestPrice = "price-desc"
	byName       = "name"
)

// card is a product as a listing shows it.
type card struct {
	ID          int
	Name, Image string
	Price       pence
	InStock     bool
}

func cardsOf(products []product, order string) []card {
	cards := make([]card, len(products))
	for i, p := range products {
		cards[i] = card{p.ID, p.Name, p.Image(), p.Price, p.Stock > 0}
	}
	slices.SortStableFunc(cards, func(a, b card) int {
		switch order {
		case lowestPrice:
			return cmp.Compare(a.Price, b.Price)
		case highestPrice:
			return cmp.Compare(b.Price, a.Price)
		case byName:
			return cmp.Compare(a.Name, b.Name)
		default:
			return 0
		}
	})
	return cards
}

// listing is a category or a search, with the state of its controls.
type listing struct {
	Blurb, Query, Order string
	InStockOnly         bool
	Cards               []card
}

func listingAskedFor(r *http.Request) listing {
	return listing{Order: r.FormValue("sort"), InStockOnly: r.FormValue("in_stock") != ""}
}

func (l listing) admits(p product) bool { return !l.InStockOnly || p.Stock > 0 }

func (s *Shop) showHome(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, "home", "Good things for small gardens", cardsOf(productsNumbered(101, 106, 203, 301, 501, 602), ""))
}

func (s *Shop) showCategory(w http.ResponseWriter, r *http.Request) {
	for _, c := range categories() {
		if c.Slug == r.PathValue("slug") {
			l := listingAskedFor(r)
			l.Blurb = c.Blurb
			l.Cards = s.cards(c.Slug, productsWhere(func(p product) bool { return p.category == c.Slug && l.admits(p) }), l.Order)
			s.render(w, r, http.StatusOK, "listing", c.Name, l)
			return
		}
	}
	s.notFound(w, r)
}

func (s *Shop) showSearch(w http.ResponseWriter, r *http.Request) {
	l := listingAskedFor(r)
	l.Query = strings.TrimSpace(r.FormValue("q"))
	l.Cards = cardsOf(productsWhere(func(p product) bool {
		return s.searchFinds(strings.ToLower(p.Name), strings.ToLower(l.Query)) && l.admits(p)
	}), l.Order)
	s.render(w, r, http.StatusOK, "listing", "Search", l)
}

func (s *Shop) showProduct(w http.ResponseWriter, r *http.Request) {
	p, found := findProduct(r.PathValue("id"))
	if !found {
		s.notFound(w, r)
		return
	}
	p.Price = s.priceOnProductPage(p)
	s.render(w, r, http.StatusOK, "product", p.Name, p)
}

// productSet is several products sold as one.
type productSet struct {
	Blurb string
	Parts []card
	bill
}

func (s *Shop) showGiftSet(w http.ResponseWriter, r *http.Request) {
	parts := cardsOf(productsNumbered(102, 201, 301, 402), "")
	set := productSet{"All that a first sunflower needs. The box and the ribbon are free.", parts, s.billFor(s.giftSetTotal(parts))}
	s.render(w, r, http.StatusOK, "set", "Beginner's gift set", set)
}

func (s *Shop) showTomatoKit(w http.ResponseWriter, r *http.Request) {
	parts := cardsOf(productsNumbered(105, 304, 401), "")
	set := productSet{"A summer of tomatoes from one sunny step.", parts, s.billFor(totalOf(parts))}
	s.render(w, r, http.StatusOK, "set", "Tomato kit", set)
}

func totalOf(parts []card) (total pence) {
	for _, part := range parts {
		total += part.Price
	}
	return total
}
