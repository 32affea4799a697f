package judge

import (
	"fmt"
	"slices"

	"referee/models"
	"referee/referee/gate"
	"referee/referee/replay"
	"referee/referee/score"
)

func (c Case) hints(run models.Run) []models.Hint {
	var hints []models.Hint
	if _, _, used := c.usedValue(run); used {
		hints = append(hints, models.HintUsedValue)
	}
	if firstTimeOnly(run) {
		hints = append(hints, models.HintFirstTimeOnly)
	}
	if c.neverMatched(run) {
		hints = append(hints, models.HintNeverMatched)
	}
	return hints
}

// neverMatched reports whether an expect failed for want of a match, and had none in any attempt, on the baseline either.
func (c Case) neverMatched(run models.Run) bool {
	if run.Count(models.ResultReproduced) == 0 {
		return false
	}
	return slices.ContainsFunc(c.Check.FailedExpects(run.Attempts[run.Shown()].Observed), func(name string) bool {
		return !slices.ContainsFunc(run.Every(), func(attempt *models.Attempt) bool {
			seen, read := attempt.Observed[name]
			return read && seen.Text != models.NoMatch
		})
	})
}

// mayBeUsedValue reports whether the failures could come of a text that the site had been sent before: by the finder, or
// by the one attempt that held.
func (c Case) mayBeUsedValue(run models.Run) bool {
	types := slices.ContainsFunc(c.Check.Bundle.Steps, func(step models.Step) bool { return replay.MayBeUsedUp(step, c.Check.Bundle.Fresh) })
	failures, held := run.Count(models.ResultReproduced), run.Count(models.ResultHeld)
	switch {
	case c.Check.Rule.Oracle == models.OracleUniversal, !types:
		return false
	case failures+held < score.FirstAttempts, held > 1, run.Count(models.ResultBlocked) > 0:
		return false
	default:
		return len(run.Attempts[run.Shown()].Trail.Writes) > 0
	}
}

// heldOnlyFirst reports whether no attempt that held came after one that failed. Of those that run side by side, any may
// be the first to reach the site.
func heldOnlyFirst(recordings []replay.Recording) bool {
	for _, held := range recordings {
		cameBefore := func(other replay.Recording) bool {
			return other.Attempt.Trail.LastStepAt.Before(held.Attempt.Trail.LastStepAt) && !other.Overlaps(held)
		}
		if held.Attempt.Result == models.ResultHeld && slices.ContainsFunc(recordings, cameBefore) {
			return false
		}
	}
	return true
}

// usedValue finds the write that the site took with a unique text, and answered in another way than before.
func (c Case) usedValue(run models.Run) (before, after string, used bool) {
	unique := run.WithUniqueTexts
	if unique == nil || unique.Result != models.ResultHeld {
		return "", "", false
	}
	failing := run.Attempts[run.Shown()].Trail
	unmatched := slices.Clone(failing.Writes)
	for _, write := range unique.Trail.Writes {
		at := slices.IndexFunc(unmatched, func(old models.Write) bool {
			return old.Step == write.Step && old.Method == write.Method && gate.SamePage(c.Project, old.URL, write.URL)
		})
		if at < 0 {
			continue
		}
		old := unmatched[at]
		unmatched = slices.Delete(unmatched, at, at+1)
		oldEnd, newEnd := failing.Steps[old.Step-1], unique.Trail.Steps[write.Step-1]
		accepted := write.Status != 0 && write.Status < 400 && newEnd.Status < 400
		differs := old.Status != write.Status || !gate.SamePage(c.Project, oldEnd.To, newEnd.To)
		if accepted && differs {
			return answerTo(old, oldEnd), answerTo(write, newEnd), true
		}
	}
	return "", "", false
}

func answerTo(write models.Write, end models.StepTrail) string {
	return fmt.Sprintf("%s %s answered %d and led to %s", write.Method, models.PathOf(write.URL), write.Status, models.PathOf(end.To))
}

// firstTimeOnly reports whether the attempt that was first to do its last step differs from all the others, which agree.
func firstTimeOnly(run models.Run) bool {
	counted := slices.DeleteFunc(slices.Clone(run.Attempts), func(attempt models.Attempt) bool { return attempt.Result == models.ResultError })
	finishers := slices.DeleteFunc(slices.Clone(counted), func(attempt models.Attempt) bool { return attempt.Trail.LastStepAt.IsZero() })
	if len(counted) < score.FirstAttempts || len(finishers) == 0 {
		return false
	}
	first := slices.MinFunc(finishers, func(a, b models.Attempt) int { return a.Trail.LastStepAt.Compare(b.Trail.LastStepAt) })
	othersAgree := slices.ContainsFunc(counted, func(attempt models.Attempt) bool { return run.Count(attempt.Result) == len(counted)-1 })
	return run.Count(first.Result) == 1 && othersAgree
}

func (c Case) hintsTold(v models.Verdict) []string {
	var told []string
	if before, after, used := c.usedValue(v.Run); used {
		told = append(told, "With the finder's texts, "+before+". In one more replay, with those texts made unique, "+after+
			", and the check passed. So the site had been sent them before, and I cannot call this a bug", models.HintUsedValue.Advice())
	} else if unique := v.WithUniqueTexts; unique != nil && unique.Result == models.ResultReproduced {
		told = append(told, "In one more replay, with the typed texts made unique, it still failed")
	}
	if slices.Contains(v.Hints, models.HintFirstTimeOnly) {
		told = append(told, "The attempt that was first to do its last step differs from all the others", models.HintFirstTimeOnly.Advice())
	}
	if slices.Contains(v.Hints, models.HintNeverMatched) {
		told = append(told, "What was expected never matched any element", models.HintNeverMatched.Advice())
	}
	return told
}
