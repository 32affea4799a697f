package score

import (
	"math"
	"testing"

	"referee/models"
)

func TestAttemptsToFix(t *testing.T) {
	seen := func(reproduced, held int) models.Sighting { return models.Sighting{Reproduced: reproduced, Held: held} }
	for name, test := range map[string]struct {
		sightings []models.Sighting
		want      int
	}{
		"3 of 3":                           {[]models.Sighting{seen(3, 0)}, 3},
		"12 of 12":                         {[]models.Sighting{seen(12, 0)}, 3},
		"2 of 3":                           {[]models.Sighting{seen(2, 1)}, 5},
		"1 of 3, where 12 give exactly 5%": {[]models.Sighting{seen(1, 2)}, 13},
		"a lucky run after rare ones":      {[]models.Sighting{seen(3, 0), seen(1, 2), seen(1, 5)}, 7},
		"half mended":                      {[]models.Sighting{seen(1, 2), seen(12, 0), seen(12, 0)}, 13},
		"too rare to tell":                 {[]models.Sighting{seen(1, 40)}, 0},
		"never seen":                       {nil, 0},
	} {
		if got, possible := AttemptsToFix(test.sightings); got != test.want || possible != (test.want > 0) {
			t.Errorf("%s: %d attempts (%t), want %d", name, got, possible, test.want)
		}
	}
	if got := Luck([]models.Sighting{seen(3, 0)}, 3); math.Abs(got-1.0/35) > 1e-12 {
		t.Errorf("three misses after 3 of 3 have the chance %v, want 1/5 × 2/6 × 3/7", got)
	}
}
