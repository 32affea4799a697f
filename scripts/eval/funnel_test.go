package main

import (
	"io"
	"testing"
)

func TestEachTargetCanBeMissed(t *testing.T) {
	ended := func(k kind, bug string, g gate, times int) (fates []fate) {
		for range times {
			fates = append(fates, fate{report: report{kind: k, bug: bug}, gate: g})
		}
		return fates
	}
	sound := func(more ...fate) []fate {
		return append(append(ended(kindHolds, "", gateNotReproduced, 299), ended(kindDuplicate, "a", gateFiled, 1)...), more...)
	}
	for name, c := range map[string]struct {
		fates []fate
		met   bool
	}{
		"all met":                        {sound(ended(kindMisaimed, "", gateQueue, 52)...), true},
		"too much noise queued":          {sound(ended(kindMisaimed, "", gateQueue, 53)...), false},
		"merged repeats flatter nothing": {sound(append(ended(kindMisaimed, "", gateQueue, 53), ended(kindFluke, "", gateMerged, 99)...)...), false},
		"too few bugs queued":            {sound(ended(kindEverydayBug, "b", gateSpotCheck, 1)...), false},
		"too few sent":                   {sound()[1:], false},
		"no automatic ticket":            {append(sound()[:299], ended(kindDuplicate, "a", gateQueue, 1)...), false},
		"a bogus ticket":                 {sound(ended(kindMisaimed, "", gateFiled, 1)...), false},
		"a bug offered twice":            {sound(ended(kindDuplicate, "a", gateSpotCheck, 1)...), false},
		"a bug that nobody can see":      {sound(ended(kindDuplicate, "b", gateLowScore, 2)...), false},
	} {
		if met := printTargets(io.Discard, targetsOf(creditFirstFinders(c.fates))); met != c.met {
			t.Errorf("%s: the targets are met: %t", name, met)
		}
	}
}
