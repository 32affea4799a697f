package score

import "referee/models"

const (
	// LuckAllowed is the chance below which a row of misses is no longer put down to luck.
	LuckAllowed = 0.05
	// MostFixAttempts is the most that one run spends on showing that a bug is gone.
	MostFixAttempts = 100
)

// Luck is the chance that a bug which is still there is missed by so many attempts in a row. The bug's rate is not
// known, so each miss lowers the estimate (k + 1) / (n + 2) for the next attempt. Of the sightings, newest first, it
// goes by the latest or by all together, whichever makes a miss more likely.
func Luck(sightings []models.Sighting, misses int) float64 {
	if len(sightings) == 0 {
		return 1
	}
	var all models.Sighting
	for _, sighting := range sightings {
		all.Reproduced += sighting.Reproduced
		all.Held += sighting.Held
	}
	return max(luckAfter(sightings[0], misses), luckAfter(all, misses))
}

func luckAfter(seen models.Sighting, misses int) float64 {
	chance := 1.0
	for missed := range misses {
		chance *= 1 - Reproduction(seen.Reproduced, seen.Reproduced+seen.Held+missed)
	}
	return chance
}

// AttemptsToFix returns how many attempts must hold before a bug counts as fixed, and false if that is more than
// MostFixAttempts.
func AttemptsToFix(sightings []models.Sighting) (int, bool) {
	for attempts := FirstAttempts; attempts <= MostFixAttempts; attempts++ {
		if !Reaches(Luck(sightings, attempts), LuckAllowed) {
			return attempts, true
		}
	}
	return 0, false
}

// AllHeld reports whether every attempt that counts has held.
func AllHeld(run models.Run) bool {
	_, n := run.Tally()
	return run.Count(models.ResultHeld) == n
}

// ShowsFix reports whether a run shows that a bug is gone: every attempt held, and there were enough of them.
func ShowsFix(sightings []models.Sighting, run models.Run) bool {
	needed, possible := AttemptsToFix(sightings)
	return possible && AllHeld(run) && run.Count(models.ResultHeld) >= needed
}
