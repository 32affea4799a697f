package judge_test

import (
	"testing"

	"referee/models"
	"referee/referee/judge"
)

func TestWhatAFinderSawOfBuiltInVariablesIsCompared(t *testing.T) {
	thrown := models.Attempt{Result: models.ResultReproduced, URL: "https://shop.example/cart", Signals: []models.Signal{
		{Kind: models.SignalJSError, Text: "TypeError: cart.add is not a function"},
	}}
	for observed, want := range map[string]models.Grade{
		`{js_errors: ["Uncaught cart.add is not a function at app.js:3"], url: /cart, status: 200}`: models.GradeHigh,
		`{url: "http://localhost:3000/cart"}`:                                                       models.GradeHigh,
		`{js_errors: "Network request failed"}`:                                                     models.GradeMedium,
		`{url: /checkout}`:                                                                          models.GradeMedium,
	} {
		c := caseAt(t, "https://shop.example", "", "steps: [goto /cart]\nrule: no-js-error\nobserved: "+observed)
		if got := judge.Verdict(c, models.Run{Attempts: []models.Attempt{thrown, thrown, thrown}}); got.Grade != want {
			t.Errorf("%s: the grade is %s, want %s: %s", observed, got.Grade, want, got.Rationale)
		}
	}
}
