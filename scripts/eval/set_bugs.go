package main

import "referee/models"

// bug is one of the shop's solid bugs, with two ways to come upon it.
type bug struct {
	name          string
	rule          string
	observe       models.Observations
	direct, other []string
	// approved bugs are in the history, where their approval makes their rule a trusted one.
	approved bool
}

// reports tells of the bug nine times. All are duplicates until creditFirstFinders has picked one.
func (b bug) reports() []report {
	reports := as(kindDuplicate, append(retold(byRule(b.rule, b.observe, b.direct...), 6), retold(byRule(b.rule, b.observe, b.other...), 3)...)...)
	for i := range reports {
		reports[i].bug = b.name
	}
	return reports
}

func bugs() []bug {
	add, checkOut := "click "+testID("add-to-cart"), "click "+testID("checkout")
	opened := func(path string, then ...string) []string { return append([]string{"goto " + path}, then...) }
	fromHome := func(path string, then ...string) []string {
		return append([]string{"goto /", "click .categories [href='" + path + "']"}, then...)
	}
	openNestBox := []string{"observe first", `click text="Nest box"`}
	return []bug{
		{name: "seeds cost nothing", rule: "price-above-zero", observe: prices("prices"), approved: true,
			direct: opened("/category/seeds"), other: fromHome("/category/seeds")},
		{name: "pot listed twice", rule: "no-duplicates", observe: names(), approved: true,
			direct: opened("/category/pots"), other: fromHome("/category/pots")},
		{name: "prices sorted as text", rule: "sorted-ascending", observe: prices("values"),
			direct: opened("/category/garden", sortBy("Lowest price")), other: opened("/category/garden?sort=price-asc")},
		{name: "checkout answers 500", rule: "no-server-error",
			direct: opened("/product/101", add, checkOut), other: opened("/product/301", add, checkOut)},
		{name: "fork has no picture", rule: "no-broken-image",
			direct: opened("/category/tools"), other: opened("/category/tools", sortBy("Name"))},
		{name: "calculator throws", rule: "no-js-error",
			direct: opened("/calculator", "click text=Work it out"), other: opened("/calculator", `fill [name=area] "7"`, "press Enter")},
		{name: "cart has no VAT", rule: "vat-line", direct: opened("/product/203", add), other: opened("/product/102", add)},
		{name: "gift set has no VAT", rule: "vat-line", direct: opened("/gift-set"), other: fromHome("/gift-set")},
		{name: "tomato kit has no VAT", rule: "vat-line", direct: opened("/tomato-kit"), other: fromHome("/tomato-kit")},
		{name: "gift set does not add up", rule: "total-adds-up", observe: sumOfParts(), direct: opened("/gift-set"), other: fromHome("/gift-set")},
		{name: "nest box has two prices", rule: "same-value", observe: listedAndOwnPrice(601),
			direct: opened("/category/wildlife", openNestBox...), other: fromHome("/category/wildlife", openNestBox...)},
		{name: "tulips cost a hundredfold", rule: "no-outlier", observe: prices("values"),
			direct: opened("/category/bulbs"), other: fromHome("/category/bulbs")},
	}
}

// ownConditions tell of some of the same bugs as agent judgment, which must not swallow the rule-backed reports.
func ownConditions() []bundle {
	return []bundle{
		byCondition("non_decreasing(values)", prices("values"), "goto /category/garden", sortBy("Lowest price")),
		byCondition("near(sum(parts), total, 0.005)", sumOfParts(), "goto /gift-set"),
		byCondition("size(broken_images) == 0", nil, "goto /category/tools"),
		byCondition("size(outliers(values)) == 0", prices("values"), "goto /category/bulbs"),
	}
}
