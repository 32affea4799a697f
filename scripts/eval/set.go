package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"referee/models"
)

// kind is the truth about a report, which is known from the way in which it was made.
type kind string

const (
	kindReal          kind = "real bug"
	kindEverydayBug   kind = "everyday bug"
	kindHonestMistake kind = "honest mistake"
	kindAgentReal     kind = "real, own condition"
	kindDuplicate     kind = "duplicate"
	kindWrongSelector kind = "wrong selector"
	kindHolds         kind = "claim that holds"
	kindFluke         kind = "fluke"
	kindThirdParty    kind = "third party"
	kindMistaken      kind = "mistaken, then dismissed"
	kindRepeat        kind = "repeat of dismissed"
	kindMisaimed      kind = "trusted rule, misaimed"
	kindEmpty         kind = "empty"
)

func kinds() []kind {
	return []kind{
		kindReal, kindEverydayBug, kindAgentReal, kindDuplicate, kindHonestMistake, kindWrongSelector, kindHolds, kindFluke, kindThirdParty, kindMistaken, kindRepeat,
		kindMisaimed, kindEmpty,
	}
}

func (k kind) isBug() bool { return k == kindReal || k == kindEverydayBug }

// isMistake is false of a repeat, which is no finding of its own, and of a bundle that says nothing.
func (k kind) isMistake() bool {
	return !k.isBug() && k != kindAgentReal && k != kindDuplicate && k != kindRepeat && k != kindEmpty
}

// bundle is one as a finder writes it, with steps in their short form.
type bundle struct {
	Title     string              `json:"title"`
	Source    string              `json:"source"`
	Setup     models.Setup        `json:"setup,omitzero"`
	Steps     []string            `json:"steps,omitempty"`
	Script    string              `json:"script,omitempty"`
	Rule      string              `json:"rule,omitempty"`
	Condition string              `json:"condition,omitempty"`
	Observe   models.Observations `json:"observe,omitempty"`
	Observed  models.Values       `json:"observed,omitempty"`
}

type report struct {
	bundle
	kind kind
	// bug names the bug of a report that is true, or its everyday page.
	bug string
	// decision is the body of the reviewer's decision on a report of the history.
	decision string
}

// set is all that is sent: first the history, which a reviewer decides, and then the rest.
type set struct{ history, rest []report }

// generate makes the same set each time, and keeps one in every so many of the rest.
func generate(every int, everydaySite string) set {
	var s set
	for _, bug := range bugs() {
		reports := bug.reports()
		if bug.approved {
			reports[0].decision = `{"decision": "approve"}`
			s.history, reports = append(s.history, reports[0]), reports[1:]
		}
		s.rest = append(s.rest, reports...)
	}
	for _, mistake := range mistakes() {
		s.history = append(s.history, mistake)
		s.rest = append(s.rest, as(kindRepeat, retold(mistake.bundle, 6)...)...)
	}
	s.rest = slices.Concat(s.rest, as(kindAgentReal, ownConditions()...), as(kindWrongSelector, wrongSelectors()...),
		as(kindHolds, claimsThatHold()...), as(kindFluke, flukes()...), as(kindThirdParty, thirdPartyNoise()...),
		as(kindMisaimed, misaimed()...), as(kindEmpty, empties()...),
		everydayReports(kindEverydayBug, everydaySite, everydayBugs()), everydayReports(kindHonestMistake, everydaySite, everydayMistakes()))

	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(s.rest), func(i, j int) { s.rest[i], s.rest[j] = s.rest[j], s.rest[i] })
	s.rest = s.rest[:len(s.rest)/every]
	number := 0
	for _, reports := range [][]report{s.history, s.rest} {
		for i := range reports {
			number++
			r := &reports[i]
			check, steps := cmp.Or(r.Rule, r.Condition, "no check"), cmp.Or(strings.Join(r.Steps, ", "), "no steps")
			r.Title = fmt.Sprintf("Report %d: %s after %s", number, check, steps)
			if r.Script != "" {
				r.Title = fmt.Sprintf("Report %d: %s", number, r.bug)
			}
			r.Source = fmt.Sprint("agent-", 1+random.IntN(5))
		}
	}
	return s
}

func as(k kind, bundles ...bundle) []report {
	reports := make([]report, len(bundles))
	for i, b := range bundles {
		reports[i] = report{bundle: b, kind: k}
	}
	return reports
}

// retold repeats a bundle: as it is, or coming from a link with tracking parameters.
func retold(b bundle, times int) []bundle {
	tracking := []string{"", "utm_source=newsletter", "gclid=Cj0KCQ", "utm_source=feed&utm_medium=rss"}
	bundles := make([]bundle, times)
	for i := range bundles {
		bundles[i] = b
		if parameters := tracking[i%len(tracking)]; parameters != "" {
			joint := "?"
			if strings.Contains(b.Steps[0], "?") {
				joint = "&"
			}
			bundles[i].Steps = slices.Concat([]string{b.Steps[0] + joint + parameters}, b.Steps[1:])
		}
	}
	return bundles
}

func byRule(rule string, observe models.Observations, steps ...string) bundle {
	return bundle{Rule: rule, Observe: observe, Steps: steps}
}

func byCondition(condition string, observe models.Observations, steps ...string) bundle {
	return bundle{Condition: condition, Observe: observe, Steps: steps}
}

func testID(id string) string { return "[data-testid=" + id + "]" }

func read(name, selector string, reading models.Reading) models.Observations {
	return models.Observations{name: {Selector: selector, As: reading}}
}

func prices(name string) models.Observations { return read(name, testID("price"), models.AsNumbers) }

func names() models.Observations { return read("items", testID("name"), models.AsTexts) }

func sumOfParts() models.Observations {
	return models.Observations{"parts": {Selector: testID("part-price"), As: models.AsNumbers}, "total": {Selector: testID("total"), As: models.AsNumber}}
}

// listedAndOwnPrice compares a product's price in a listing with that on the page that the steps end on.
func listedAndOwnPrice(product int) models.Observations {
	return models.Observations{
		"first":  {Selector: fmt.Sprintf("[data-id='%d'] %s", product, testID("price")), As: models.AsNumber},
		"second": {Selector: ".product " + testID("price"), As: models.AsNumber},
	}
}

func sortBy(label string) string { return fmt.Sprintf("select %s %q", testID("sort"), label) }
