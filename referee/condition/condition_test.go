package condition

import (
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/models"
)

func cart() models.PageState {
	return models.PageState{
		URL: "https://shop.example/cart", Title: "Cart", Status: 200,
		Observed: models.Values{
			"prices": models.Numbers(5, 12, 24.99, 9.99), "parts": models.Numbers(0.1, 0.2, 10.2),
			"weights": models.Numbers(10, 11, 9, 10, 900), "tiers": models.Numbers(5, 5, 5, 5, 6, 6),
			"names": models.Texts("Hose", "Rake", "Hose"), "stock": models.Texts("Rake", "Spade"),
			"price": models.Number(19.99), "total": models.Number(11.5), "lines": models.Number(3),
			"out": models.Text("Sorry, 3 left"), "vat": models.Bool(false),
		},
		Signals: []models.Signal{
			{Kind: models.SignalJSError, Text: "TypeError: x is null"}, {Kind: models.SignalJSError, Text: "Error: late", ThirdParty: true},
		},
		Requests: []models.Request{{Method: "GET", URL: "/cart", Status: 200}, {Method: "POST", URL: "/pay", Status: 404}},
	}
}

func compile(source string) (*Condition, error) {
	readings := map[models.Kind]models.Reading{
		models.KindText: models.AsText, models.KindNumber: models.AsNumber, models.KindBool: models.AsVisible,
		models.KindTexts: models.AsTexts, models.KindNumbers: models.AsNumbers,
	}
	observe := models.Observations{}
	for name, value := range cart().Observed {
		observe[name] = models.Observation{As: readings[value.Kind]}
	}
	return Compile(source, observe)
}

func mustCompile(t *testing.T, source string) *Condition {
	t.Helper()
	compiled, err := compile(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return compiled
}

func TestConditionsThatHold(t *testing.T) {
	for _, source := range []string{
		`2 == 2.0 && price > 0 && lines == 3 && 1 / 2 == 0.5 && lines % 2 == 1 && -lines < 0`,
		`price * lines == 59.97 && 0.1 + 0.2 == 0.3 && 100.1 - 100 == 0.1 && 1 / 3 * 3 == 1`,
		`size(prices) == lines + 1 && names.size() == 3 && size(out) > 3 && int(price) == 19`,
		`prices[0] == 5 && prices[size(prices) - 1] == 9.99 && status in [200, 204]`,
		`parts are non-decreasing && stock are unique && !(prices ARE Non-Increasing) && out != "names are unique"`,
		`sum(parts) == 10.5 && near(10.505, sum(parts), 0.005) && !near(10.51, sum(parts), 0.005)`,
		`subset(["Rake"], stock) && subset([5, 12], prices) && subset([], names) && unique(prices) && !unique([0, -0.0])`,
		`outliers(weights) == [900] && outliers(tiers) == [] && outliers([1, 1, 1, 900]) == [] && outliers([1, 1, 1, 1, 1]) == []`,
		`outliers([5, 5, 5, 5, 500]) == [500]`,
		`out.lowerAscii().startsWith("sorry") && out.substring(0, 5) == "Sorry" && out.indexOf(",") == 5`,
		`double(out.split(" ")[1]) == lines && out.contains(string(lines)) && out.matches("[0-9] left$")`,
		`out.replace(",", "").trim() + "!" == "Sorry 3 left!" && stock.join("/") == "Rake/Spade"`,
		`title == "Cart" && url.endsWith("/cart") && !vat && size(js_errors) == 2 && server_errors == []`,
		`requests.exists(r, r.method == "POST" && r.status == 404 && r.url.contains("pay"))`,
		`names.all(a, stock.exists(b, a.lowerAscii().contains(b.lowerAscii())) || a == "Hose")`,
		`unique(stock.map(s, s.lowerAscii())) && sum(prices.filter(p, p > 10).map(p, p * 2)) == 73.98`,
		`prices.exists_one(p, p == 5) && names.all(a, names.filter(b, a == b).size() <= 2)`,
	} {
		if holds, err := mustCompile(t, source).Holds(cart()); !holds || err != nil {
			t.Errorf("%s: got %v, %v", source, holds, err)
		}
	}
}

func TestExplain(t *testing.T) {
	type blamed = map[string][]int
	for _, test := range []struct {
		source, seen string
		offending    blamed
	}{
		{`prices are non-decreasing`, `item 4 is 9.99 after 24.99`, blamed{"prices": {3}}},
		{`non_increasing(prices)`, `item 2 is 12 after 5 (and 1 more)`, blamed{"prices": {1, 2}}},
		{`names are unique`, `"Hose" is listed 2 times`, blamed{"names": {0, 2}}},
		{`subset(stock, names)`, `"Spade" is not in names`, blamed{"stock": {1}}},
		{`near(sum(parts), total, 0.005)`, `the parts add up to 10.5, but total is 11.5`, nil},
		{`size(js_errors) == 0`, `the page threw "TypeError: x is null" (and 1 more)`, blamed{"js_errors": {0, 1}}},
		{`size(outliers(weights)) == 0`, `item 5 of weights is 900, while the median is 10`, blamed{"weights": {4}}},
		{`prices.all(p, p > 10)`, `item 1 of prices is 5 (and 1 more)`, blamed{"prices": {0, 3}}},
		{`!names.exists(n, n == "Rake")`, `item 2 of names is "Rake"`, blamed{"names": {1}}},
		{`prices.filter(p, p > 20) == []`, `item 3 of prices is 24.99`, blamed{"prices": {2}}},
		{`requests.all(r, r.status < 400)`, `a request ended as "404 POST /pay"`, blamed{"requests": {1}}},
		{`lines == 3 && out == "Bought"`, `out is "Sorry, 3 left"`, nil},
		{`vat || lines == 0`, `vat is not visible, and lines is 3`, nil},
		{`lines > 0 ? price * lines == total : true`, `price * lines is 59.97, but total is 11.5`, nil},
		{`size(names) == 2`, `size(names) is 3`, nil},
		{`size(out) == 0`, `out is "Sorry, 3 left"`, nil},
		{`stock.exists(s, s == out)`, `stock is ["Rake", "Spade"], and out is "Sorry, 3 left"`, nil},
		{`1 > 2`, `the condition is false on every page`, nil},
		{`lines == 3`, ``, nil},
	} {
		seen, offending := mustCompile(t, test.source).Explain(cart())
		if diff := cmp.Diff(test.offending, offending); seen != test.seen || diff != "" {
			t.Errorf("%s: got %q, want %q\n%s", test.source, seen, test.seen, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		` `:                                 "is empty",
		`outt == "Bought"`:                  "outt is not known; did you mean out?",
		`out == Bought`:                     "put it in quotes",
		`len(prices) > 0`:                   "did you mean size?",
		`max(prices) < 3`:                   "max cannot be called like this; use a loop",
		`prices.length > 0`:                 "size(NAME)",
		`vat and lines > 0`:                 "write && instead of and",
		`vat or lines > 0`:                  "write || instead of or",
		`out = "a = b"`:                     "write == instead of =",
		`out === "x"`:                       "write == instead of ===",
		`prices are sorted`:                 "the phrases are",
		`lines >`:                           "ends too early",
		`lines`:                             "gives a number, not true or false",
		`out == 3`:                          "== cannot take a text and a number",
		`prices > 0`:                        "NAME.all(x, x > 0)",
		`sum(names) > 0`:                    "sum cannot take a list of texts",
		`near(price, total)`:                "near(a, b, tolerance)",
		`requests.all(r, r.status == "ok")`: "cannot take a number and a text",
		`requests.all(r, r.code == 200)`:    "method, url, status and body",
		`out.matches("(")`:                  "invalid matches argument",
		`out.replace("", out) == ""`:        "would cost too much",
		`prices.all(a, prices.all(b, prices.all(c, a + b > c)))`:     "would cost too much",
		"size([[1]]" + strings.Repeat(".map(a,{a:a})", 20) + ") > 0": "would cost too much",
		"size([[1]]" + strings.Repeat(".map(a,[a,a])", 20) + ") > 0": "would cost too much",
		strings.Repeat("(", 99) + "vat" + strings.Repeat(")", 99):    "nested more than",
		strings.Repeat("vat && ", 300) + "vat":                       "the limit is 2000",
	} {
		if _, err := compile(source); models.KindOf(err) != models.ErrInvalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", source, err, want)
		}
	}
}

func TestConditionsWithNoAnswer(t *testing.T) {
	page := cart()
	page.Observed["weights"] = models.Numbers(make([]float64, 3000)...)
	delete(page.Observed, "total")
	for source, want := range map[string]string{
		`prices[9] > 0`:                         "no item at index 9",
		`prices[lines / 2] > 0`:                 "1.5 is no position",
		`price / (lines - 3) > 0`:               "divides by zero",
		`total != 1`:                            "total was not observed",
		`weights.all(w, sum(weights) + w == 0)`: "cost limit",
	} {
		if _, err := mustCompile(t, source).Holds(page); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestReads(t *testing.T) {
	compiled := mustCompile(t, `prices.all(price, price > 0) && requests.all(r, r.status < 500) && out != "total"`)
	for name, want := range map[string]bool{"prices": true, "requests": true, "out": true, "price": false, "status": false, "total": false} {
		if got := compiled.Reads(name); got != want {
			t.Errorf("Reads(%s) = %v", name, got)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	shared := mustCompile(t, `prices.all(p, p > 9)`)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if _, err := compile(`vat`); err != nil {
				t.Error(err)
			}
			if seen, _ := shared.Explain(cart()); seen != "item 1 of prices is 5" {
				t.Errorf("got %q", seen)
			}
		})
	}
	group.Wait()
}

func FuzzCondition(f *testing.F) {
	for _, seed := range []string{`prices are unique`, `[].all(x, x)`, `size(dyn(1)) == 0`, `{"a": 1}["a"] == 2`, `[null] == []`, `!(size(names) > 0)`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		compiled, err := compile(source)
		if err != nil {
			return
		}
		holds, err := compiled.Holds(cart())
		if seen, _ := compiled.Explain(cart()); (seen != "") != (!holds && err == nil) {
			t.Errorf("holds %v, %v, but seen %q", holds, err, seen)
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		if _, err := compile(`prices are non-decreasing`); err != nil {
			b.Fatal(err)
		}
	}
}
