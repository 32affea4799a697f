package judge_test

import (
	"net/http"
	"testing"

	"referee/models"
)

func TestARecheckMustGetToThePlaceOfTheBug(t *testing.T) {
	const frame = `<header>Shop</header><nav><a href="/">Home</a></nav><footer>Legal</footer>`
	cart := func(script string) http.HandlerFunc {
		return page(`<title>Cart (2)</title>` + frame + `<main><h1>Cart</h1><button onclick="` + script + `">Pay</button><a href="/pay">Next</a></main>`)
	}
	const (
		onLoad   = "steps: [goto /cart]\nrule: no-js-error"
		onClick  = "steps: [goto /cart, click button]\nrule: no-js-error"
		nextPage = "steps: [goto /cart, click text=Next]\nrule: no-js-error"
	)
	broken := func(handler http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			handler(w, r)
			_, _ = w.Write([]byte(throws))
		}
	}
	sorry, notice := answer(http.StatusInternalServerError, "Sorry"), page("<title>Back soon</title><h1>Maintenance</h1>")
	pay, buggyLoad := page("<title>Pay</title><h1>Pay</h1><form></form>"), pages{"/cart": broken(cart(""))}
	buggyFetch := pages{"/cart": cart("fetch('/total').then(r => r.ok && basket.open())"), "/total": page("")}
	elsewhere := func(words string) ending { return blockedBy(models.CauseElsewhere, words) }

	b := newBench(t)
	for name, s := range map[string]struct {
		finding       string
		before, after pages
		want          ending
	}{
		"fixed":                         {onLoad, buggyLoad, pages{"/cart": cart("")}, held},
		"still there":                   {onLoad, buggyLoad, nil, reproduced},
		"redirected":                    {onLoad, buggyLoad, pages{"/cart": redirect("/away")}, elsewhere("asked for /cart, and landed on /away")},
		"redirected as before":          {onLoad, pages{"/cart": redirect("/en/cart"), "/en/cart": broken(cart(""))}, pages{"/en/cart": cart("")}, held},
		"a notice in its place":         {onLoad, buggyLoad, pages{"/cart": notice}, elsewhere("has lost its")},
		"a notice in the site's frame":  {onLoad, buggyLoad, pages{"/cart": page("<title>Cart (2)</title>" + frame + "<main><h1>Back soon</h1></main>")}, elsewhere(`heading "Cart"`)},
		"an error page that is mended":  {"steps: [goto /cart]\nrule: no-server-error", pages{"/cart": sorry}, pages{"/cart": cart("")}, held},
		"a request that now fails":      {onClick, buggyFetch, pages{"/total": sorry}, elsewhere("GET /total answered 500")},
		"one that failed then too":      {onClick, pages{"/cart": cart("fetch('/ads'); basket.open()"), "/ads": sorry}, pages{"/cart": cart("fetch('/ads')")}, held},
		"a step on another page":        {onClick, pages{"/cart": cart("basket.open()")}, pages{"/cart": page(`<button>OK</button><script>history.pushState(null, '', '/away')</script>`)}, elsewhere("/away")},
		"a link that is sent on":        {nextPage, pages{"/cart": cart(""), "/pay": broken(pay)}, pages{"/pay": redirect("/away")}, elsewhere("sent on from there to /away")},
		"a link to a notice":            {nextPage, pages{"/cart": cart(""), "/pay": broken(pay)}, pages{"/pay": notice}, elsewhere("has lost its")},
		"a link to a page that is gone": {nextPage, pages{"/cart": cart(""), "/pay": broken(pay)}, pages{"/pay": answer(http.StatusNotFound, "")}, elsewhere("404")},
		"a button that now leads on":    {onClick, pages{"/cart": cart("basket.open()")}, pages{"/cart": cart("location = '/pay'"), "/pay": pay}, held},
		"a heading that was the bug": {
			"steps: [goto /cart]\nobserve: {h: {selector: h1, as: text}}\ncondition: h != 'undefined'",
			pages{"/cart": page("<h1>undefined</h1>")}, pages{"/cart": page("<h1>Cart</h1>")}, held,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := serve(t, pages{"/": page(""), "/away": notice})
			shop.change(s.before)
			c := caseAt(t, shop.URL, "", s.finding)
			c.Earlier = new(b.once(t, c))
			reproduced.require(t, *c.Earlier)
			shop.change(s.after)
			s.want.require(t, b.once(t, c))
		})
	}
}

func TestAnAttemptOfAnOlderReleaseHasOnlyItsFinalPage(t *testing.T) {
	b, shop := newBench(t), serve(t, pages{"*": page("<button>Pay</button>"), "/cart": redirect("/en/cart")})
	c := caseAt(t, shop.URL, "", "steps: [goto /cart, click button]\nrule: no-js-error")
	c.Earlier = &models.Attempt{Result: models.ResultReproduced, URL: shop.URL + "/en/cart"}
	held.require(t, b.once(t, c))
	shop.change(pages{"/cart": redirect("/away")})
	blockedBy(models.CauseElsewhere, "landed on /away").require(t, b.once(t, c))
}

func TestSelectorsThatFindTheSameElementsHaveOnePlace(t *testing.T) {
	shop := serve(t, pages{"/": page(`<ul><li class="a">Rake</li><li class="a">Hose</li></ul><ol><li>Rake</li><li>Hose</li></ol>`)})
	found := newBench(t).once(t, caseAt(t, shop.URL, "", `steps: [goto /]
observe: {a: {selector: .a, as: texts}, b: {selector: ul li, as: count}, c: {selector: ol li, as: texts}}
condition: a == c && b == 2`)).Trail.Elements
	if found[".a"] == "" || found[".a"] != found["ul li"] || found[".a"] == found["ol li"] {
		t.Errorf("the places are %v", found)
	}
}
