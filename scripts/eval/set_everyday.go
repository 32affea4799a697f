package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"referee/models"
)

// everyday is a small page, with what an explorer would report of it. In markup, $ finds an element and say writes into #out.
type everyday struct {
	name, markup string
	// script follows the goto. It ends with the explorer's own expect, unless the report names a rule.
	script  string
	rule    string
	observe models.Observations
}

func press(name string) string { return fmt.Sprintf("getByRole('button', {name: %q}).click();", name) }

func enter(label, text string) string { return fmt.Sprintf("getByLabel(%q).fill(%q);", label, text) }

func wants(text string) string {
	return fmt.Sprintf("expect(locator('#out')).toContainText(%q, {timeout: 500});", text)
}

func button(name, code string) string { return `<button onclick="` + code + `">` + name + `</button>` }

func field(label, attributes string) string {
	return fmt.Sprintf(`<label>%s <input id=%q %s></label>`, label, strings.ToLower(label), attributes)
}

const threeRows = `<ul><li>Rake<li>Hose<li>Twine</ul>`

// everydayBugs are kinds of functional bug that testers meet, whether or not a rule was made for them.
func everydayBugs() []everyday {
	rows := read("values", "li", models.AsTexts)
	return []everyday{
		{name: "Add to cart has no handler", markup: button("Add to cart", ""), script: press("Add") + wants("1 item")},
		{name: "Save throws", markup: button("Save", "profile.save()"), script: press("Save") + wants("Saved")},
		{name: "Pay answers 500", markup: button("Pay", "fetch('/status/500', {method: 'POST'})"), script: press("Pay") + wants("Paid")},
		{name: "Search calls an address that is gone", markup: button("Search", "fetch('/status/404')"), script: press("Search") + wants("results")},
		{name: "Returns leads to no page", markup: `<a href="/status/404">Returns</a>`, script: "getByText('Returns').click(); expect(page).toHaveTitle('Returns', {timeout: 500});"},
		{name: "Export logs its failure", markup: button("Export", "say('Exporting'); console.error('no exporter for csv')"), script: press("Export") + wants("Done")},
		{name: "Next is dead, so the last step is out of reach", markup: button("Next", ""), script: press("Next") + "getByText('Finish').click({timeout: 500});" + wants("Thanks")},
		{name: "A closed modal leaves its backdrop", markup: button("Order", "say('Ordered')") + `<div style="position:fixed;inset:0"></div>`,
			script: "getByText('Order').click({timeout: 500});" + wants("Ordered")},
		{name: "The city overwrites the street", markup: field("Street", "") + field("City", `oninput="$('#street').value = value"`),
			script: enter("Street", "1 Elm Row") + enter("City", "Leeds") + "expect(getByLabel('Street')).toHaveValue('1 Elm Row', {timeout: 500});"},
		{name: "The size jumps back", markup: `<label>Size <select onchange="selectedIndex = 0"><option>S<option>L</select></label>`,
			script: "getByLabel('Size').selectOption('L'); expect(getByLabel('Size')).toHaveValue('L', {timeout: 500});"},
		{name: "The total is not rounded", markup: button("Add", "say('$' + (49.99 + 9.99))"), script: press("Add") + "expect(locator('#out')).toHaveText('$59.98', {timeout: 500});"},
		{name: "A coupon makes the total NaN", markup: button("Apply", "say('$' + (20 - 'SAVE5'))"), script: press("Apply") + wants("$15")},
		{name: "The greeting has no name", markup: button("Sign in", "say('Hello, ' + window.user?.name)"), script: press("Sign in") + wants("Hello, Ann")},
		{name: "The delivery date is invalid", markup: button("Choose", "say('Arrives ' + new Date('31/01/2031'))"), script: press("Choose") + wants("31 Jan")},
		{name: "Names do not sort", markup: threeRows + button("Sort", "say('A to Z')"), script: press("Sort"), rule: "sorted-ascending", observe: rows},
		{name: "A renamed list forgets its name", markup: button("Rename", "say('Spring')"), script: press("Rename"),
			rule: "survives-reload", observe: read("value", "#out", models.AsText)},
		{name: "The banner covers the button", markup: `<button>Buy</button><h2 style="position:absolute;top:0;margin:0">Sale ends today</h2>`,
			rule: "no-overlap", observe: models.Observations{"first": {Selector: "button", As: models.AsBox}, "second": {Selector: "h2", As: models.AsBox}}},
		{name: "A table widens the page", markup: `<table width="3000"><tr><td>Rake</table>`, rule: "fits-viewport"},
		{name: "A double click orders twice", markup: threeRows + button("Order", "$('ul').append($('li').cloneNode(true))"), script: press("Order"),
			rule: "no-duplicates", observe: read("items", "li", models.AsTexts)},
		{name: "Remove takes the wrong row", markup: threeRows + button("Remove Hose", "$('li').remove()"),
			script: press("Remove") + "expect(locator('li')).toHaveText(['Rake', 'Twine'], {timeout: 500});"},
		{name: "The discount is added", markup: button("Apply", "say('$25.00')"), script: press("Apply") + wants("$15.00")},
		{name: "A filter keeps the wrong rows", markup: threeRows + button("Only tools", "$('li').remove()"),
			script: press("Only tools") + "expect(getByText('Rake')).toBeVisible({timeout: 500});"},
		{name: "A bad address is accepted", markup: field("Email", "") + button("Join", "say('Welcome')"), script: enter("Email", "ann") + press("Join") + wants("not valid")},
		{name: "Page 2 repeats page 1", markup: threeRows + button("Page 2", "say('Page 2')"), script: press("Page 2") + "expect(getByText('Rake')).toBeHidden({timeout: 500});"},
		{name: "Send stays disabled", markup: field("Note", "") + `<button disabled>Send</button>`,
			script: enter("Note", "Hello") + "expect(getByRole('button')).toBeEnabled({timeout: 500});"},
	}
}

// everydayMistakes are honest reports of pages that work. Each fails or is blocked in every replay.
func everydayMistakes() []everyday {
	return []everyday{
		{name: "Other words than expected", markup: button("Add", "say('One item')"), script: press("Add") + wants("1 item")},
		{name: "Delivery is in the total", markup: button("Add", "say('$24.00 with delivery')"), script: press("Add") + wants("$20.00")},
		{name: "A required field was left out", markup: `<form>` + field("Email", "required") + `<button>Join</button></form>`, script: press("Join") + wants("Welcome")},
		{name: "The tab was open already", markup: `<button role="tab" aria-selected="true">Details</button>`, script: "getByRole('tab').click();" + wants("Delivery")},
		{name: "The code is put in capitals", markup: field("Code", `oninput="value = value.toUpperCase()"`),
			script: enter("Code", "ab1") + "expect(getByLabel('Code')).toHaveValue('ab1', {timeout: 500});"},
		{name: "A wrong password is refused", markup: button("Sign in", "fetch('/status/401').then(() => say('Wrong password'))"), script: press("Sign in") + wants("Hello")},
		{name: "A cookie notice is in the way", markup: button("Buy", "say('Bought')") + `<div role="dialog" style="position:fixed;inset:0">Cookies?</div>`,
			script: "getByText('Buy').click({timeout: 500});" + wants("Bought")},
		{name: "Copy says nothing", markup: button("Copy", "document.execCommand('copy')"), script: press("Copy") + wants("Copied")},
		{name: "The carousel throws on every load", markup: button("Add", "say('Added')") + `<script>carousel.start()</script>`, script: press("Add") + wants("In your cart")},
		{name: "The button has another name", markup: button("Basket", "say('Empty')"), script: "getByText('Cart').click({timeout: 500});" + wants("Empty")},
		{name: "Deleting asks first", markup: threeRows + button("Delete", "say('Really delete?')"), script: press("Delete") + "expect(locator('li')).toHaveCount(2, {timeout: 500});"},
		{name: "The quantity is at its least", markup: button("Fewer", "if (1 > 1) say(0)"), script: press("Fewer") + wants("0")},
		{name: "The quantity is capped", markup: field("Quantity", `oninput="value = Math.min(value, 10)"`),
			script: enter("Quantity", "99") + "expect(getByLabel('Quantity')).toHaveValue('99', {timeout: 500});"},
		{name: "A draft is not meant to last", markup: button("Preview", "say('Preview')"), script: press("Preview"),
			rule: "survives-reload", observe: read("value", "#out", models.AsText)},
		{name: "Sold out is no price", markup: `<p class="price">$5</p><p class="price">Sold out</p>`, rule: "price-above-zero", observe: read("prices", ".price", models.AsNumbers)},
	}
}

// The pages are named by letters, since addresses that differ only in a number are taken for one page.
func (e everyday) path() string {
	return "/" + strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' {
			return r
		}
		return -1
	}, strings.ToLower(e.name))
}

func everydayReports(k kind, site string, pages []everyday) (reports []report) {
	for _, e := range pages {
		b := bundle{Script: fmt.Sprintf("page.goto(%q);%s", site+e.path(), e.script), Rule: e.rule, Observe: e.observe}
		reports = append(reports, report{bundle: b, kind: k, bug: e.name})
	}
	return reports
}

func serveEveryday() *httptest.Server {
	mux := http.NewServeMux()
	for _, e := range append(everydayBugs(), everydayMistakes()...) {
		mux.HandleFunc(e.path(), func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><title>Shop</title><link rel="icon" href="data:,">`,
				`<script>const $ = s => document.querySelector(s), say = text => { $('#out').textContent = text }</script>`, e.markup, `<p id="out">Ready</p>`)
		})
	}
	for _, status := range []int{http.StatusUnauthorized, http.StatusNotFound, http.StatusInternalServerError} {
		mux.HandleFunc(fmt.Sprint("/status/", status), func(w http.ResponseWriter, _ *http.Request) { http.Error(w, http.StatusText(status), status) })
	}
	return httptest.NewServer(mux)
}
