package shop

import (
	"bytes"
	"encoding/json"
	"net/http"
)

func (s *Shop) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.showHome)
	mux.HandleFunc("GET /category/{slug}", s.showCategory)
	mux.HandleFunc("GET /search", s.showSearch)
	mux.HandleFunc("GET /product/{id}", s.showProduct)
	mux.HandleFunc("GET /gift-set", s.showGiftSet)
	mux.HandleFunc("GET /tomato-kit", s.showTomatoKit)

	mux.HandleFunc("GET /cart", s.showCart)
	mux.HandleFunc("POST /cart/add/{id}", s.addToCart)
	mux.HandleFunc("POST /cart/remove/{id}", s.removeFromCart)
	mux.HandleFunc("GET /checkout", s.showCheckout)
	mux.HandleFunc("POST /checkout", s.placeOrder)
	mux.HandleFunc("GET /thanks", s.plainPage("thanks", "Thank you"))

	mux.HandleFunc("GET /login", s.plainPage("login", "Sign in"))
	mux.HandleFunc("POST /login", s.signIn)
	mux.HandleFunc("GET /logout", signOut)
	mux.HandleFunc("GET /account", s.showAccount)

	mux.HandleFunc("GET /calculator", s.plainPage("calculator", "Compost calculator"))
	mux.HandleFunc("GET /saplings", s.plainPage("saplings", "Reserve saplings"))
	mux.HandleFunc("GET /delivery", s.plainPage("delivery", "Delivery"))
	mux.HandleFunc("GET /api/delivery-slots", s.listDeliverySlots)
	mux.HandleFunc("GET /reviews", s.showReviews)

	mux.HandleFunc("GET /release", s.plainPage("release", "Releases"))
	mux.HandleFunc("POST /release", s.deploy)

	mux.HandleFunc("GET /images/{file}", servePicture)
	mux.HandleFunc("GET /static/{file}", serveStatic)
	mux.HandleFunc("GET /static/calculator.js", s.script("static/calculator.js", calculatorBug))
	mux.HandleFunc("GET /static/saplings.js", s.script("static/saplings.js", saplingBugs...))
	mux.HandleFunc("GET /favicon.ico", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "static/logo.svg")
	})
	mux.HandleFunc("GET /", s.notFound)
	return http.NewCrossOriginProtection().Handler(uncached(mux))
}

func (s *Shop) widgetRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /widget.js", s.script("static/widget.js", widgetBug))
	return uncached(mux)
}

// uncached lets a deploy show on the next page load.
func uncached(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	http.ServeFileFS(w, r, files, "static/"+r.PathValue("file"))
}

// script serves a script, with its bugs put in while the buggy release is live.
func (s *Shop) script(name string, bugs ...typo) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		source, err := files.ReadFile(name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		for _, bug := range bugs {
			if s.buggy() {
				source = bytes.Replace(source, []byte(bug.right), []byte(bug.wrong), 1)
			}
		}
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		_, _ = w.Write(source)
	}
}

// servePicture draws a product: its picture, in its colour.
func servePicture(w http.ResponseWriter, r *http.Request) {
	for _, p := range catalogue() {
		if p.Image() != r.URL.Path {
			continue
		}
		if drawing, err := files.ReadFile("pictures/" + p.picture + ".svg"); err == nil {
			w.Header().Set("Content-Type", "image/svg+xml")
			_, _ = w.Write(bytes.ReplaceAll(drawing, []byte("currentColor"), []byte(p.colour)))
			return
		}
	}
	http.NotFound(w, r)
}

func (s *Shop) listDeliverySlots(w http.ResponseWriter, _ *http.Request) {
	if s.deliverySlotsFail() {
		http.Error(w, "no free connection to the courier", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode([]string{"Tuesday morning", "Wednesday afternoon", "Friday morning", "Saturday morning"})
}

func (s *Shop) showReviews(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, http.StatusOK, "reviews", "Reviews", "http://"+s.widget.Addr().String()+"/widget.js")
}

// deploy answers only a form, which a crawler does not submit.
func (s *Shop) deploy(w http.ResponseWriter, r *http.Request) {
	release := Release(r.PostFormValue("release"))
	if release != Buggy && release != Fixed {
		s.problem(w, r, http.StatusBadRequest, "No such release", `The releases are "buggy" and "fixed".`)
		return
	}
	if err := s.Deploy(r.Context(), release); err != nil {
		s.problem(w, r, http.StatusBadGateway, "Deployed, but the referee was not told", err.Error())
		return
	}
	http.Redirect(w, r, "/release", http.StatusSeeOther)
}
