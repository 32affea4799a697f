package gate

import (
	"testing"

	"referee/models"
)

func TestSelectorsThatFoundTheSameElementsAreOneBug(t *testing.T) {
	bug := func(button, prices, found string, seen float64) []models.Fingerprint {
		run := reproducedOn("/seeds", seen)
		run.Attempts[0].Trail.Elements = map[string]string{button: "button", prices: found}
		return pricesOn("/seeds", func(c *models.Check) {
			c.Bundle.Steps = append(c.Bundle.Steps, models.Step{Action: models.ActionClick, Selector: button})
			c.Observe["prices"] = models.Observation{Selector: prices, As: models.AsNumbers}
		}).Bug(run)
	}
	first := bug("#more", ".price", "list", 0)
	if !overlap(first, bug("text=More", "li > span.price", "list", -1)) {
		t.Error("another spelling is another bug")
	}
	if overlap(first, bug("#more", ".stock", "other list", 0)) {
		t.Error("other elements are the same bug")
	}
	if !overlap(first, pricesOn("/seeds", clicking).Bug(reproducedOn("/seeds", 0))) {
		t.Error("a finding that was stored with no trail no longer matches")
	}
}

func TestFreshValuesKeepNoReportsApart(t *testing.T) {
	bug := func(name, value string) []models.Fingerprint {
		run := reproducedOn("/repos/"+value, 0)
		run.Attempts[0].Fresh = models.Values{name: models.Text(value)}
		run.Attempts[0].Signals = []models.Signal{{Kind: models.SignalJSError, Text: "cannot open " + value}}
		return pricesOn("/new", func(c *models.Check) {
			c.Bundle.Fresh = models.Fresh{name: models.FreshWord}
			c.Bundle.Steps = append(c.Bundle.Steps, models.Step{Action: models.ActionFill, Selector: "#name", Value: "{{" + name + "}}"})
		}).Bug(run)
	}
	for _, name := range []string{"repo", "title"} {
		if !overlap(bug("repo", "maple"), bug(name, "birch")) {
			t.Errorf("another value, called %s, is another bug", name)
		}
	}
}

func TestWhatKeepsARepeatFromBeingExact(t *testing.T) {
	then := func(step models.Step) func(*models.Check) {
		return func(c *models.Check) { c.Bundle.Steps = append(c.Bundle.Steps, step) }
	}
	seen := map[models.Fingerprint]string{}
	for name, edit := range map[string]func(*models.Check){
		"a click":   clicking,
		"optional":  then(models.Step{Action: models.ActionClick, Selector: "#more", Optional: true}),
		"position":  then(models.Step{Action: models.ActionClick, Selector: "#more", Position: &models.Point{X: 3}}),
		"a request": then(models.Step{Action: models.ActionRequest, URL: "/api"}),
		"its body":  then(models.Step{Action: models.ActionRequest, URL: "/api", Body: "1"}),
		"seller":    then(models.Step{Action: models.ActionAccount, Name: "seller"}),
		"buyer":     then(models.Step{Action: models.ActionAccount, Name: "buyer"}),
		"nothing":   func(*models.Check) {},
		"fresh":     func(c *models.Check) { c.Bundle.Fresh = models.Fresh{"n": models.FreshNumber} },
		"cleanup":   func(c *models.Check) { c.Bundle.Cleanup = []models.Step{{Action: models.ActionReload}} },
		"the clock": func(c *models.Check) { c.Bundle.Setup.Time = "2031-03-04T10:00:00Z" },
	} {
		repeat := pricesOn("/seeds", edit).Repeat()
		if other, taken := seen[repeat]; taken {
			t.Errorf("%s repeats %s", name, other)
		}
		seen[repeat] = name
	}
}

func TestACheckDoesWithoutOptionalStepsAndReadingsThatNeedNoMatch(t *testing.T) {
	needed := pricesOn("/seeds", func(c *models.Check) {
		c.Bundle.Steps = append(c.Bundle.Steps, models.Step{Action: models.ActionClick, Selector: "#consent", Optional: true})
		c.Observe["toast"] = models.Observation{Selector: ".toast", As: models.AsAppeared}
	}).Selectors(reproducedOn("/seeds", 0))
	if len(needed) != 1 || needed[0].Selector != ".price" {
		t.Errorf("it needs %+v", needed)
	}
}
