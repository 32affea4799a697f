package score_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"referee/models"
	"referee/referee/score"
)

func TestShareInterval(t *testing.T) {
	// The first four are Newcombe's worked examples (Statistics in Medicine 17, 1998).
	for _, test := range []struct {
		part, sample int
		want         score.Interval
	}{
		{81, 263, score.Interval{Low: 0.2553, High: 0.3662}},
		{15, 148, score.Interval{Low: 0.0624, High: 0.1605}},
		{0, 20, score.Interval{Low: 0, High: 0.1611}},
		{1, 29, score.Interval{Low: 0.0061, High: 0.1718}},
		{1, 1, score.Interval{Low: 0.2065, High: 1}},
		{0, 0, score.Interval{Low: 0, High: 1}},
	} {
		got := score.ShareInterval(float64(test.part)/float64(max(test.sample, 1)), test.sample)
		if !cmp.Equal(got, test.want, cmpopts.EquateApprox(0, 0.0001)) {
			t.Errorf("%d of %d: got %v, want %v", test.part, test.sample, got, test.want)
		}
	}
}

func TestThePriorCountsInAPrecisionsInterval(t *testing.T) {
	got := score.PrecisionInterval(models.Record{Confirmed: 12, FalsePositive: 2, WontFix: 1}, 0.6)
	if want := score.ShareInterval(0.75, 20); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTrend(t *testing.T) {
	for name, test := range map[string]struct {
		record models.Record
		last   []models.Choice
		want   []float64
	}{
		"no decision":      {want: []float64{0.7}},
		"the whole record": {models.Record{Confirmed: 1, WontFix: 1}, []models.Choice{"wont_fix", "approve"}, []float64{0.7, 4.5 / 6, 4.5 / 7}},
		"its last part":    {models.Record{Confirmed: 5}, []models.Choice{"approve"}, []float64{7.5 / 9, 0.85}},
		"a stale record":   {models.Record{}, []models.Choice{"false_positive"}, []float64{0.7}},
	} {
		if got := score.Trend(test.record, 0.7, test.last); !cmp.Equal(got, test.want, cmpopts.EquateApprox(0, 1e-9)) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestOutlook(t *testing.T) {
	for _, test := range []struct {
		oracle models.Oracle
		record models.Record
		want   score.Outlook
	}{
		{"universal", models.Record{}, score.Outlook{Now: "queue", Next: "file", Confirmations: 13}},
		{"universal", models.Record{Confirmed: 4}, score.Outlook{Now: "queue", Next: "file", Confirmations: 9}},
		{"universal", models.Record{Confirmed: 13}, score.Outlook{Now: "file"}},
		{"universal", models.Record{Confirmed: 13, WontFix: 1}, score.Outlook{Now: "queue", Next: "file", Confirmations: 11}},
		{"business", models.Record{}, score.Outlook{Now: "queue", Next: "file", Confirmations: 37}},
		{"metamorphic", models.Record{}, score.Outlook{Now: "queue"}},
		{"metamorphic", models.Record{FalsePositive: 1}, score.Outlook{Now: "suspect", Next: "queue", Confirmations: 2}},
		{"statistical", models.Record{}, score.Outlook{Now: "suspect", Next: "queue", Confirmations: 10}},
		{"agent", models.Record{Confirmed: 500}, score.Outlook{Now: "suspect"}},
	} {
		if got := score.OutlookOf(models.NewProject(""), models.Rule{Oracle: test.oracle, Prior: 0.7}, test.record); got != test.want {
			t.Errorf("%s with %+v: got %+v, want %+v", test.oracle, test.record, got, test.want)
		}
	}
}
