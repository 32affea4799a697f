package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/inventory"
	"referee/referee/replay"
	"referee/referee/scan/internal/walk"
)

// A scan that acts also reads lists that nobody has named to it. It cannot know what a list is for, so it asks more
// of a failure than the rule does.

const (
	// leastProducts is the length from which a list of cards is taken for a listing.
	leastProducts = 3
	// strayFactor is how many times the next price one has to be, to be taken for a slip of the decimal point.
	strayFactor = 10
)

// reading is a rule with the observations that the scan has chosen for it, and what the inventory has for those.
type reading struct {
	rule    string
	observe models.Observations
	values  models.Values
	// subject is the same wherever the one cause shows.
	subject string
}

func asNumbers(rule, name string, column inventory.Column) reading {
	return reading{
		rule: rule, subject: column.Locator,
		observe: models.Observations{name: {Selector: column.Locator, As: models.AsNumbers}}, values: models.Values{name: models.Numbers(column.Numbers()...)},
	}
}

func asTexts(rule, name string, column inventory.Column) reading {
	return reading{
		rule: rule, subject: column.Locator,
		observe: models.Observations{name: {Selector: column.Locator, As: models.AsTexts}}, values: models.Values{name: models.Texts(column.Texts()...)},
	}
}

// failing returns the reading's rule, if the project leaves that to the scan, and whether it fails.
func (c *crawl) failing(read reading, language string) (rule, bool) {
	r, isOpen := c.rules.open(read.rule, read.observe)
	if !isOpen {
		return r, false
	}
	c.covered.Applied[read.rule]++
	fails, _ := r.fails(models.PageState{Observed: read.values, Language: language})
	return r, fails
}

func (c *crawl) suspectReading(read reading, language string, s suspect) {
	r, fails := c.failing(read, language)
	if fails && c.isNewCause(causeOf(read.rule, read.subject)) {
		s.rule, s.title, s.isInferred = r, cmp.Or(s.title, titleOf(r.Rule, fmt.Sprintf("%.120s", s.page))), true
		c.suspects = append(c.suspects, s)
	}
}

func moneyColumns(list inventory.List) []inventory.Column {
	return slices.DeleteFunc(slices.Clone(list.Columns), func(column inventory.Column) bool { return !column.Money || column.Numbers() == nil })
}

func titleColumn(list inventory.List) (inventory.Column, bool) {
	if i := slices.IndexFunc(list.Columns, func(column inventory.Column) bool { return column.Title }); i >= 0 {
		return list.Columns[i], true
	}
	return inventory.Column{}, false
}

// isListing is true of cards that each have a picture, one price and a page of their own.
func isListing(list inventory.List) bool {
	isProduct := func(item inventory.Item) bool { return item.Pictured && item.URL != "" }
	_, hasTitles := titleColumn(list)
	return hasTitles && len(list.Items) >= leastProducts && len(moneyColumns(list)) == 1 && list.Total == nil &&
		!slices.ContainsFunc(list.Items, func(item inventory.Item) bool { return !isProduct(item) })
}

func (c *crawl) readLists(page string, seen replay.Recording, ways [][]models.Step) {
	if !c.project.Scan.Act {
		return
	}
	for _, list := range seen.Inventory.Lists {
		var readings []reading
		if isListing(list) {
			readings = readListing(list)
			c.noteListing(page, list, ways[0])
		}
		for _, read := range append(readings, readTotal(list)...) {
			c.suspectReading(read, seen.Attempt.Language, suspect{page: page, ways: ways, kept: 1, wrote: c.acting})
		}
	}
	c.readProductPage(page, seen)
}

func readListing(list inventory.List) (readings []reading) {
	prices := moneyColumns(list)[0]
	sorted := slices.Sorted(slices.Values(prices.Numbers()))
	highest, next := sorted[len(sorted)-1], sorted[len(sorted)-2]
	// One thing among others may be free.
	if highest <= 0 || sorted[0] > 0 {
		readings = append(readings, asNumbers("price-above-zero", "prices", prices))
	}
	if next > 0 && highest >= strayFactor*next {
		readings = append(readings, asNumbers("no-outlier", "values", prices))
	}
	// Two things may share a name, but not their page and all of their words too.
	titles, _ := titleColumn(list)
	items, names := map[inventory.Item]bool{}, map[string]bool{}
	for i, item := range list.Items {
		items[item], names[titles.Cells[i].Text] = true, true
	}
	// A carousel repeats its slides to go round, and placeholders are all alike.
	if repeats := len(list.Items) - len(items); len(items) == len(names) && repeats*2 < len(items) {
		readings = append(readings, asTexts("no-duplicates", "items", titles))
	}
	return readings
}

func readTotal(list inventory.List) []reading {
	columns := moneyColumns(list)
	// With a quantity and one amount in a line, that amount may be the price of one.
	if list.Total == nil || list.Total.Number == nil || list.Total.Locator == "" || len(columns) == 0 || list.Counted && len(columns) == 1 {
		return nil
	}
	read := asNumbers("total-adds-up", "parts", columns[len(columns)-1])
	read.observe["total"], read.values["total"] = models.Observation{Selector: list.Total.Locator, As: models.AsNumber}, models.Number(*list.Total.Number)
	read.subject = list.Total.Locator
	return []reading{read}
}

// listed has, by the address of each product, what a listing has said of it.
type listed map[string]listedProduct

type listedProduct struct {
	name, locator, page string
	price               float64
	way                 []models.Step
}

func (c *crawl) noteListing(page string, list inventory.List, way []models.Step) {
	prices := moneyColumns(list)[0]
	titles, _ := titleColumn(list)
	for i, item := range list.Items {
		address := c.frontier.addressOf(item.URL)
		if _, isKnown := c.listed[address]; !isKnown && len(c.listed) < mostTargets {
			c.listed[address] = listedProduct{name: titles.Cells[i].Text, locator: item.Selector + prices.Within, page: page, price: *prices.Cells[i].Number, way: way}
		}
	}
}

// readProductPage compares the price under a product's name with its listing's, unless the page shows that one too.
func (c *crawl) readProductPage(page string, seen replay.Recording) {
	product, amounts := c.listed[page], seen.Inventory.Amounts
	if product.name == "" || !strings.EqualFold(product.name, seen.Inventory.Heading) || len(amounts) == 0 || amounts[0].Number == nil || amounts[0].Locator == "" {
		return
	}
	isListedPrice := func(amount inventory.Piece) bool { return amount.Number == nil || *amount.Number == product.price }
	// Such a listing is wrong by itself, and has a rule of its own.
	isStray := product.price <= 0 || product.price >= strayFactor**amounts[0].Number
	if isStray || slices.ContainsFunc(amounts[1:], isListedPrice) {
		return
	}
	read := reading{
		rule: "same-value", subject: amounts[0].Locator,
		observe: models.Observations{"first": {Selector: product.locator, As: models.AsNumber}, "second": {Selector: amounts[0].Locator, As: models.AsNumber}},
		values:  models.Values{"first": models.Number(product.price), "second": models.Number(*amounts[0].Number)},
	}
	steps := append(slices.Clone(product.way), models.Step{Action: models.ActionObserve, Name: "first"}, goTo(page))
	title := fmt.Sprintf("The price of “%.80s” differs between %.120s and %.120s", product.name, product.page, page)
	c.suspectReading(read, seen.Attempt.Language, suspect{page: page, title: title, ways: [][]models.Step{steps}, kept: len(steps)})
}

// readOrder holds the page's lists against the order that a step has asked for. Of several columns that the
// label might mean, one in that order is enough.
func (c *crawl) readOrder(trial walk.Trial) {
	order, language := trial.Order, trial.Seen.Attempt.Language
	if order.By == "" || order.By == walk.ByPrice && len(c.rules.orders) > 0 {
		return
	}
	var readings []reading
	for _, list := range trial.Seen.Inventory.Lists {
		readings = append(readings, readColumns(list, order)...)
	}
	passes := func(read reading) bool {
		_, fails := c.failing(read, language)
		return !fails
	}
	if len(readings) == 0 || slices.ContainsFunc(readings[1:], passes) {
		return
	}
	read := readings[0]
	read.subject = order.Control
	title := fmt.Sprintf("The list on %.120s is out of order after %s", trial.Page, trial.Deed)
	// A control that does not sort fails both ways.
	if !c.causes[causeOf(opposite(read.rule), read.subject)] {
		c.suspectReading(read, language, suspect{page: trial.Page, title: title, ways: trial.Ways, kept: trial.Kept, wrote: trial.Wrote})
	}
}

const (
	ascendingRule  = "sorted-ascending"
	descendingRule = "sorted-descending"
)

func opposite(rule string) string {
	return map[string]string{ascendingRule: descendingRule, descendingRule: ascendingRule}[rule]
}

// readColumns returns those that an order may be about, the likeliest first.
func readColumns(list inventory.List, order walk.Order) (readings []reading) {
	rule := ascendingRule
	if order.Descending {
		rule = descendingRule
	}
	for _, column := range list.Columns {
		// Two items, or values that are all the same, are in order too easily to tell against another column.
		if len(column.Cells) < leastProducts || len(slices.Compact(column.Texts())) == 1 {
			continue
		}
		hasNumbers := column.Figures && column.Numbers() != nil
		switch {
		case order.By == walk.ByPrice && column.Money && hasNumbers:
			readings = append(readings, asNumbers(rule, "values", column))
		case order.By == walk.ByName && column.Title:
			readings = slices.Insert(readings, 0, asTexts(rule, "values", column))
		case order.By == walk.ByName && !column.Figures:
			readings = append(readings, asTexts(rule, "values", column))
		// A table may sort its texts by something that it does not show, such as a date or a rank.
		case order.By == walk.ByColumn && hasNumbers && (column.Sorted == "ascending" || column.Sorted == "descending"):
			readings = append(readings, asNumbers("sorted-"+column.Sorted, "values", column))
		}
	}
	return readings
}
