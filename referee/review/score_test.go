package review_test

import (
	"strings"
	"testing"

	"referee/models"
	"referee/referee/review"
)

func scored(table models.Review, pattern string, factors ...string) models.CodeVerdict {
	return review.Score(models.CodeFinding{Pattern: pattern, Factors: factors}, table, models.Record{})
}

func TestBases(t *testing.T) {
	for pattern, want := range map[string]float64{
		"sql-concatenation": 0.95, "hardcoded-credentials": 0.9, "missing-auth-check": 0.8, "error-exposure": 0.6, "missing-rate-limit": 0.5,
		"n-plus-one": 0.9, "select-star": 0.7, "missing-index": 0.6, "suboptimal-algorithm": 0.5,
		"long-function": 0.8, "deep-nesting": 0.75, "duplicate-code": 0.7, "unclear-naming": 0.6, "minor-style": 0.3,
		"no-test-file": 0.9, "security-untested": 0.85, "edge-case-untested": 0.6, "getter-untested": 0.3, "": 0.5,
	} {
		if got := scored(models.Review{}, pattern).Score; got != want {
			t.Errorf("%q scores %v, want %v", pattern, got, want)
		}
	}
}

func TestEachFactorCountsOnce(t *testing.T) {
	for factor, want := range map[string]float64{
		"source-to-sink": 0.8, "known-pattern": 0.7, "no-validation": 0.7, "owasp-top-10": 0.65, "sensitive-context": 0.6,
		"validated-elsewhere": 0.3, "runtime-config": 0.35, "often-safe": 0.35, "multiple-conditions": 0.4, "theoretical": 0.4,
	} {
		if got := scored(models.Review{}, "", factor, factor).Score; got != want {
			t.Errorf("%s makes 0.5 into %v, want %v", factor, got, want)
		}
	}
}

func TestSumsLandOnTheEdgesOfTheBands(t *testing.T) {
	for sum, want := range map[string]string{
		"error-exposure source-to-sink":              "HIGH 0.60 error-exposure + 0.30 source-to-sink = 0.90: must address.",
		"select-star known-pattern":                  "HIGH 0.70 select-star + 0.20 known-pattern = 0.90: must address.",
		"security-untested":                          "MEDIUM 0.85 security-untested: should address.",
		"security-untested often-safe":               "MEDIUM 0.85 security-untested − 0.15 often-safe = 0.70: should address.",
		"long-function often-safe":                   "LOW 0.80 long-function − 0.15 often-safe = 0.65: consider.",
		"select-star validated-elsewhere":            "LOW 0.70 select-star − 0.20 validated-elsewhere = 0.50: consider.",
		"missing-index often-safe":                   "SUPPRESSED 0.60 missing-index − 0.15 often-safe = 0.45: below the threshold of 0.50.",
		"sql-concatenation source-to-sink":           "HIGH 0.95 sql-concatenation + 0.30 source-to-sink = 1.25, capped at 1.00: must address.",
		"minor-style often-safe validated-elsewhere": "SUPPRESSED 0.30 minor-style − 0.20 validated-elsewhere − 0.15 often-safe = −0.05, raised to 0.00: below the threshold of 0.50.",
	} {
		terms := strings.Fields(sum)
		got := scored(models.Review{}, terms[0], terms[1:]...)
		if said := string(got.Band) + " " + got.Why; said != want || got.Reported == (got.Band == models.BandSuppressed) || got.Score < 0 || got.Score > 1 {
			t.Errorf("%s gave %v, %q", sum, got.Score, said)
		}
	}
}

func TestTheThreshold(t *testing.T) {
	low, high := models.Review{Threshold: new(0.3)}, models.Review{Threshold: new(0.9)}
	if got := scored(low, "", "validated-elsewhere"); !got.Reported || !got.Speculative {
		t.Errorf("0.3 at a threshold of 0.3 gave %+v", got)
	}
	if got := scored(low, "missing-rate-limit"); !got.Reported || got.Speculative {
		t.Errorf("0.5 at a threshold of 0.3 gave %+v", got)
	}
	if got := scored(high, "security-untested"); got.Reported || got.Band != models.BandMedium || got.Reason != models.ReasonBelowThreshold {
		t.Errorf("0.85 at a threshold of 0.9 gave %+v", got)
	}
}

func TestSettingsAndDecisionsMoveTheSum(t *testing.T) {
	table := models.Review{Bases: map[string]float64{"minor-style": 0.6}, Factors: map[string]float64{"theoretical": 0}}
	got := review.Score(models.CodeFinding{Pattern: "minor-style", Factors: []string{"theoretical"}}, table, models.Record{Confirmed: 1, WontFix: 2})
	if got.Score != 0.5 || !strings.Contains(got.Why, "moved from 0.60 with 1 confirmed and 2 dismissed") {
		t.Errorf("got %v: %s", got.Score, got.Why)
	}
}
