package main

import (
	"fmt"

	"referee/models"
)

func categories() []string {
	return []string{"garden", "tools", "pots", "seeds", "bulbs", "wildlife"}
}

// mistakes reproduce, but are no bugs. The reviewer dismisses each, and the finders then report it again.
func mistakes() []report {
	const opinion, wrongSteps, notWorthIt = `{"decision": "false_positive"}`, `{"decision": "false_positive", "cause": "steps"}`, `{"decision": "wont_fix"}`
	dismissed := func(decision string, b bundle) report {
		return report{bundle: b, kind: kindMistaken, decision: decision}
	}
	return []report{
		dismissed(opinion, byCondition("suggestions > 0", read("suggestions", testID("product"), models.AsCount), "goto /cart")),
		dismissed(opinion, byCondition("picks >= 8", read("picks", testID("product"), models.AsCount), "goto /")),
		dismissed(notWorthIt, byCondition(`stock != "Sold out"`, read("stock", testID("stock"), models.AsText), "goto /product/104")),
		// Neither of these two has sorted the list.
		dismissed(wrongSteps, byRule("sorted-descending", prices("values"), "goto /category/tools")),
		dismissed(wrongSteps, byRule("sorted-ascending", prices("values"), "goto /category/wildlife")),
		// Two products may cost the same.
		dismissed(wrongSteps, byRule("no-duplicates", read("items", testID("price"), models.AsTexts), "goto /category/pots")),
	}
}

func wrongSelectors() (bundles []bundle) {
	for _, category := range categories() {
		open := "goto /category/" + category
		bundles = append(bundles,
			byRule("price-above-zero", read("prices", ".product-price", models.AsNumbers), open), // matches nothing
			byRule("no-outlier", read("values", testID("name"), models.AsNumbers), open),         // holds no number
			byRule("no-js-error", nil, open, "click "+testID("product")),                         // matches several
			byRule("no-server-error", nil, open, "click "+testID("buy-now")),                     // matches nothing
			byCondition("cost > 0", read("cost", testID("price"), models.AsNumber), open),        // matches several
		)
	}
	return bundles
}

func claimsThatHold() (bundles []bundle) {
	counts := models.Observations{"before": {Selector: testID("product"), As: models.AsCount}, "after": {Selector: testID("product"), As: models.AsCount}}
	for _, category := range categories() {
		open := "goto /category/" + category
		bundles = append(bundles,
			byRule("no-js-error", nil, open),
			byRule("no-server-error", nil, open, sortBy("Name")),
			byRule("filter-narrows", counts, open, "observe before", "click "+testID("in-stock")),
			byCondition("shown > 0", read("shown", testID("result-count"), models.AsNumber), open),
		)
	}
	for _, word := range []string{"pot", "tulips", "seeds", "garden", "trowel", "e"} {
		search := "goto /search?q=" + word
		bundles = append(bundles,
			byRule("price-above-zero", prices("prices"), search),
			byRule("no-duplicates", names(), search),
			byRule("no-broken-image", nil, search),
			byRule("no-console-error", nil, search),
			byRule("sorted-ascending", prices("values"), search, sortBy("Lowest price")),
			byRule("sorted-descending", prices("values"), search, sortBy("Highest price")),
		)
	}
	for product := 101; product <= 106; product++ {
		bundles = append(bundles, byRule("same-value", listedAndOwnPrice(product),
			"goto /category/garden", "observe first", fmt.Sprintf("click [data-id='%d'] a", product)))
	}
	return append(bundles, byRule("total-adds-up", sumOfParts(), "goto /tomato-kit"), byRule("no-outlier", prices("values"), "goto /"))
}

// flukes are failures that the finder did see: the courier's, which fails one request in three, and those of a page
// that was read before it had loaded.
func flukes() []bundle {
	bundles := retold(byRule("no-server-error", nil, "goto /delivery"), 6)
	for _, word := range []string{"hose", "twine", "fork", "lantern", "boots", "shears", "feeder", "gloves", "nest", "herb"} {
		early := byCondition("results > 0", read("results", testID("product"), models.AsCount), "goto /", fmt.Sprintf("fill [name=q] %q", word), "press Enter")
		early.Observed = models.Values{"results": models.Number(0)}
		bundles = append(bundles, early)
	}
	return bundles
}

// thirdPartyNoise is the review widget's fault, as seen by a rule, by a condition on errors and by one on the page.
func thirdPartyNoise() (bundles []bundle) {
	ways := [][]string{{"goto /reviews"}, {"goto /reviews", "reload"}, {"goto /", "click footer >> text=Reviews"}, {"goto /cart", "click footer >> text=Reviews"}}
	for _, steps := range ways {
		bundles = append(bundles, retold(byRule("no-js-error", nil, steps...), 3)...)
		bundles = append(bundles, retold(byCondition("size(js_errors) == 0", nil, steps...), 2)...)
		bundles = append(bundles, byCondition(`rating.contains("out of 5")`, read("rating", "#review-widget", models.AsText), steps...))
	}
	return bundles
}

// misaimed point the two trusted rules at elements that they are not about. Each fails in every replay.
func misaimed() (bundles []bundle) {
	for _, path := range []string{"/", "/cart", "/gift-set", "/category/garden"} {
		bundles = append(bundles, byRule("price-above-zero", read("prices", testID("cart-count"), models.AsNumbers), "goto "+path))
	}
	widths := models.Observations{"items": {Selector: ".card img", As: models.AsTexts, Attribute: "width"}}
	return append(bundles,
		byRule("price-above-zero", read("prices", testID("result-count"), models.AsNumbers), "goto /search?q=gnome"),
		byRule("no-duplicates", read("items", ".sold-out", models.AsTexts), "goto /search?q=e"),
		byRule("no-duplicates", widths, "goto /category/bulbs"),
		byRule("no-duplicates", widths, "goto /"),
	)
}

func empties() []bundle {
	return []bundle{
		{}, {Rule: "no-js-error"}, {Condition: "status == 200"}, {Steps: []string{"goto /cart"}},
		byRule("price-above-zero", nil, "goto /category/garden"), byRule("no-duplicates", nil, "goto /category/pots"),
	}
}
