package score_test

import (
	"testing"

	"referee/models"
	"referee/referee/score"
)

func TestEstimate(t *testing.T) {
	for _, c := range []struct {
		hits, sample, population int
		want                     models.Estimate
	}{
		// In a vast population the interval is Clopper and Pearson's: 0 to 11.57%, and 2.11% to 26.53%.
		{0, 30, 10_000, models.Estimate{Count: 0, Low: 0, High: 1155}},
		{3, 30, 10_000, models.Estimate{Count: 1000, Low: 212, High: 2650}},
		{30, 30, 10_000, models.Estimate{Count: 10_000, Low: 8845, High: 10_000}},
		{4, 12, 12, models.Estimate{Count: 4, Low: 4, High: 4}},
		{0, 1, 2, models.Estimate{Count: 0, Low: 0, High: 1}},
	} {
		if got := score.Estimate(c.hits, c.sample, c.population); got != c.want {
			t.Errorf("%d of %d from %d: got %+v, want %+v", c.hits, c.sample, c.population, got, c.want)
		}
	}
}
