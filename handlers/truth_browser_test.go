package handlers_test

import (
	"testing"

	"referee/models"
	"referee/views"
	"referee/web/browsertest"
)

func TestPagesSayWhatHappens(t *testing.T) {
	asLead(t, map[string]browserTest{
		"a threshold's preview":    aThresholdsPreviewIsWhatSavingDoes,
		"a rule's preview":         aRulesPreviewIsWhatSavingDoes,
		"why a suspect was filed":  whyASuspectWasFiled,
		"the factors of a score":   theFactorsMultiplyToTheScore,
		"a fix and a regression":   aFixAndARegressionShowBothSides,
		"a merged report's source": aMergedReportsSourceIsFound,
	})
}

func aThresholdsPreviewIsWhatSavingDoes(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.judgedMany(t, 4)
	tab.Follow("Settings")
	tab.Fill("thresholds.queue", "0.6")
	tab.Fill("thresholds.file", "0.99")
	tab.Follow("Preview the change")
	tab.Sees(".preview", "Filing becomes unreachable")
	tab.Sees("#rescoring", "4 findings will move to another list.")
	tab.Sees("#rescoring tr", "Approval queue\t4\t0")
	tab.SeesInWindow("button", "Save this change")
	if got := shop.finding(t, 1).State; got != models.StateQueued {
		t.Errorf("the preview left a finding %s", got)
	}
	tab.Follow("Save this change")
	tab.Follow("Suspects")
	tab.Sees(".list-head", "4 findings")
}

func aRulesPreviewIsWhatSavingDoes(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.Apply(t, "shop", "base_url: https://shop.example\nrules: [{id: titled, oracle: specified, condition: title != ''}]")
	shop.Judged(t, "shop", "title: No title\nsteps: [goto /cart]\nrule: titled")
	edit := shop.URL + "/projects/shop/rules/edit?rule=titled"
	tab.Open(edit)
	tab.Fill("condition", "title == 'Cart'")
	tab.Follow("Preview the change")
	tab.Sees("#rescoring", "1 finding will be replayed")

	tab.Open(edit)
	tab.Fill("prior", "0.2")
	tab.Follow("Preview the change")
	tab.Sees("#rescoring tr", "Suspects\t0\t1")
	tab.Follow("Save this change")
	if got := shop.finding(t, 1); got.State != models.StateSuspect || got.Replaying {
		t.Errorf("the finding is %s, and replaying is %t", got.State, got.Replaying)
	}

	tab.Open(edit)
	tab.Follow("Delete")
	tab.Sees("#rescoring", "1 finding cannot follow this change.")
	tab.Follow("Yes, delete it")
	tab.Sees("#notices", "1 of the findings that are already here cannot follow this change")
}

func whyASuspectWasFiled(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.replayer.Always("RHH")
	page := shop.URL + views.FindingURL(shop.judged(t, "cart").ID)
	tab.Open(page)
	tab.Follow("Approve")
	tab.Open(page)
	tab.Sees("#why", "lead approved it. Until then, Referee's verdict was")
	tab.Open(page + "/ticket")
	tab.Sees("h3 + p", "lead approved it.")
}

func theFactorsMultiplyToTheScore(t *testing.T, shop shop, tab *browsertest.Tab) {
	shop.Apply(t, "shop", "base_url: https://shop.example\nrules: [{id: titled, oracle: specified, prior: 0.9, condition: title != ''}]")
	for _, page := range []string{"blog", "search"} {
		shop.decide(t, shop.Judged(t, "shop", "title: No title\nsteps: [goto /"+page+"]\nrule: titled").ID, models.ChoiceApprove)
	}
	shop.replayer.Always("RRRRRRRRRR")
	tab.Open(shop.URL + views.FindingURL(shop.Judged(t, "shop", "title: No title\nsteps: [goto /cart]\nrule: titled").ID))
	const figures = `[...document.querySelectorAll("#score strong.number")].map(figure => figure.textContent).join(" ")`
	if got, want := tab.Eval(figures), "0.851 1.00 × 0.9167 × 0.9286"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func aFixAndARegressionShowBothSides(t *testing.T, shop shop, tab *browsertest.Tab) {
	id := shop.judged(t, "cart").ID
	shop.decide(t, id, models.ChoiceApprove)
	deploy := func(version, marks string) {
		t.Helper()
		shop.replayer.Always(marks)
		if _, err := shop.Service.Deploy(t.Context(), "shop", version, "ci"); err != nil {
			t.Fatal(err)
		}
		shop.checkedAgain(t, id)
		tab.Open(shop.URL + views.FindingURL(id))
	}
	deploy("1.1", "RRR")
	deploy("1.2", "HHHHHHHH")
	tab.Sees("#turn", "Before and after the fix")
	tab.Sees("#turn .halves > :first-child:has(img):has(.reproduced)", "On deploy 1.1")
	tab.Sees("#turn .halves > :last-child:has(img):has(.held)", "On deploy 1.2")

	deploy("1.3", "RRR")
	deploy("1.4", "RRR")
	tab.Sees(".finding-head .badge", "Regressed")
	tab.Sees("#turn .halves > :first-child:has(.held)", "On deploy 1.2")
	tab.Sees("#turn .halves > :last-child:has(.reproduced)", "On deploy 1.3")
	tab.Follow("See the attempts")
	tab.Sees("#trace", "On deploy 1.2")
	tab.Sees("#trace .badge", "Passed")
	const name = `fetch(document.querySelector("#trace [download]").href).then(answer => answer.headers.get("Content-Disposition"))`
	if got, want := tab.Eval(name), "attachment; filename=finding-1-run-3-attempt-1.zip"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	tab.Follow("Filed")
	tab.Sees(".finding-row .badge", "Regressed")
}

func aMergedReportsSourceIsFound(t *testing.T, shop shop, tab *browsertest.Tab) {
	lead := shop.judged(t, "cart").ID
	merged := shop.Judged(t, "shop", "title: It throws\nsource: nightly\nsteps: [goto /search]\nrule: no-js-error").ID
	if _, err := shop.Service.Merge(t.Context(), merged, lead, "lead"); err != nil {
		t.Fatal(err)
	}
	shop.Judged(t, "shop", "title: It throws\nsource: weekly\nsteps: [goto /cart]\nrule: no-js-error")
	for _, source := range []string{"nightly", "weekly"} {
		tab.Open(shop.URL + "/projects/shop/queue?q=cart+" + source)
		tab.Sees(".finding-row", "The cart throws")
	}
}
