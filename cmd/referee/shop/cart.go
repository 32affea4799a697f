package shop

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// The cart lives in the browser, so each replay starts with an empty one and needs no reset.
const (
	cartCookie   = "shop_cart"
	cartCapacity = 99
)

type cartLine struct {
	product
	Quantity int
	Total    pence
}

type cart struct {
	Lines []cartLine
	Count int
	bill
}

// bill is the foot of a list of things to pay for.
type bill struct {
	Total   pence
	HideVAT bool
}

// VAT is the tax at 20% that the total includes.
func (b bill) VAT() pence { return (b.Total + 3) / 6 }

func (s *Shop) billFor(total pence) bill { return bill{total, s.hidesVAT()} }

// cartIDs lists the product id of each item in the cart.
func cartIDs(r *http.Request) []string {
	cookie, err := r.Cookie(cartCookie)
	if err != nil {
		return nil
	}
	return strings.Split(cookie.Value, ".")
}

func cartOf(r *http.Request) cart {
	quantities := map[string]int{}
	for _, id := range cartIDs(r) {
		quantities[id]++
	}
	var c cart
	for _, p := range catalogue() {
		if quantity := quantities[strconv.Itoa(p.ID)]; quantity > 0 {
			line := cartLine{p, quantity, p.Price * pence(quantity)}
			c.Lines = append(c.Lines, line)
			c.Count += quantity
			c.Total += line.Total
		}
	}
	return c
}

// setCookie sets a cookie, or with an empty value removes it, and moves on to the next page.
func setCookie(w http.ResponseWriter, r *http.Request, name, value, next string) {
	cookie := &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(w, cookie)
	http.Redirect(w, r, next, http.StatusSeeOther)
}

func (s *Shop) showCart(w http.ResponseWriter, r *http.Request) {
	c := cartOf(r)
	c.bill = s.billFor(c.Total)
	s.render(w, r, http.StatusOK, "cart", "Your cart", c)
}

func (s *Shop) addToCart(w http.ResponseWriter, r *http.Request) {
	ids := cartIDs(r)
	switch p, found := findProduct(r.PathValue("id")); {
	case !found:
		s.notFound(w, r)
	case p.Stock == 0:
		s.problem(w, r, http.StatusConflict, "Sold out", "More are on their way.")
	case len(ids) >= cartCapacity:
		s.problem(w, r, http.StatusConflict, "Your cart is full", "Check out, or take something out of it.")
	default:
		setCookie(w, r, cartCookie, strings.Join(append(ids, strconv.Itoa(p.ID)), "."), "/cart")
	}
}

func (s *Shop) removeFromCart(w http.ResponseWriter, r *http.Request) {
	ids := slices.DeleteFunc(cartIDs(r), func(id string) bool { return id == r.PathValue("id") })
	setCookie(w, r, cartCookie, strings.Join(ids, "."), "/cart")
}

func (s *Shop) showCheckout(w http.ResponseWriter, r *http.Request) {
	if s.checkoutFails() {
		s.problem(w, r, http.StatusInternalServerError, "Something went wrong", "We could not start your checkout. Nothing has been charged.")
		return
	}
	s.render(w, r, http.StatusOK, "checkout", "Checkout", cartOf(r))
}

func (s *Shop) placeOrder(w http.ResponseWriter, r *http.Request) {
	if s.checkoutFails() || cartOf(r).Count == 0 {
		s.showCheckout(w, r)
		return
	}
	setCookie(w, r, cartCookie, "", "/thanks")
}
