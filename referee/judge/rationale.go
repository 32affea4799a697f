package judge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"referee/models"
)

// rationale tells, in the first person and from the facts alone, what the replays did and saw.
func rationale(c Case, v models.Verdict) string {
	var told []string
	switch v.Outcome {
	case "":
		return notReplayed(c)
	case models.OutcomeError:
		told = []string{
			withMessage("I could not finish the replays, because "+failure(v.Run), firstWith(v.Run, models.ResultError)),
			"That says nothing about the finding, which has yet to be judged",
		}
	case models.OutcomeBlocked:
		told = blockedStory(c, v)
	default:
		told = slices.Concat([]string{narrate(c.Check.Played().Bundle.Steps), expectation(c, v), tally(v)}, c.doubtsTold(v.Run))
	}
	told = append(told, c.thirdPartiesTold(v.Run), baselineTold(v.Baseline), c.criticalTold(v))
	told = slices.Concat(told, c.hintsTold(v), stepsTold(v.Run), requestsTold(v.Attempts[v.Shown()]))

	var sentences []string
	for _, text := range told {
		if text != "" {
			sentences = append(sentences, sentence(text))
		}
	}
	return strings.Join(sentences, " ")
}

func notReplayed(c Case) string {
	switch c.suppressed() {
	case models.ReasonRuleOff:
		return "I did not replay this finding: its rule is listed in the project's rules_off."
	case models.ReasonExpired:
		return "I did not replay this finding: its preview has gone quiet."
	case "":
		return "I have not replayed this finding yet."
	case models.ReasonFlakySelector:
		return "I did not replay this finding: its selector has proved flaky, and the page has not changed since."
	default:
		return "I did not replay this finding: a person dismissed the same one, and the page has not changed since."
	}
}

func expectation(c Case, v models.Verdict) string {
	expected := "I checked " + code(v.Condition)
	if rule := c.Check.Rule; !rule.TakesAnyCondition() && rule.Title != "" {
		expected = "I checked the rule “" + rule.Title + "”"
	}
	if v.K == 0 {
		expected += ", and it passed"
	} else {
		expected += ", and it failed"
	}
	if v.Seen == "" {
		return expected
	}
	return expected + ": " + v.Seen
}

func tally(v models.Verdict) string {
	if v.Outcome != models.OutcomeIntermittent {
		return "That was so in " + share(v.N, v.N) + ", each from a clean start"
	}
	var others []string
	if held := v.Count(models.ResultHeld); held > 0 {
		others = append(others, fmt.Sprintf("it passed in %d", held))
	}
	if blocked := v.Count(models.ResultBlocked); blocked > 0 {
		others = append(others, withMessage(fmt.Sprintf("I was blocked in %d", blocked), firstWith(v.Run, models.ResultBlocked)))
	}
	return "That was so in only " + share(v.K, v.N) + "; " + list(others)
}

func blockedStory(c Case, v models.Verdict) []string {
	attempt, steps := firstWith(v.Run, models.ResultBlocked), c.Check.Played().Bundle.Steps
	stopped := "I could not check the condition"
	if attempt.Step >= 1 && attempt.Step <= len(steps) {
		stopped = fmt.Sprintf("I was stopped at step %d, %s", attempt.Step, code(steps[attempt.Step-1].String()))
		steps = steps[:attempt.Step-1]
	}
	often := "I was blocked in " + share(v.Count(models.ResultBlocked), v.N)
	if held := v.Count(models.ResultHeld); held > 0 {
		often += fmt.Sprintf(" and the check passed in %d", held)
	}
	return []string{narrate(steps), withMessage(stopped, attempt), often + ", so I cannot say whether the bug is real"}
}

func (c Case) doubtsTold(run models.Run) []string {
	var told []string
	if differences := c.differences(run); len(differences) > 0 {
		first := differences[0]
		told = append(told, fmt.Sprintf("The finder reported %s as %s, but I saw %s",
			first.name, clip(first.claimed.String()), clip(first.seen.String())))
	} else if len(c.Check.Bundle.Observed) > 0 && c.Check.Claimed == nil && run.Count(models.ResultReproduced) > 0 {
		told = append(told, "What I saw matches what the finder reported")
	}
	if c.Contradicted {
		told = append(told, "Another finding claims different values for the same thing, and both need another replay")
	}
	return told
}

func (c Case) thirdPartiesTold(run models.Run) string {
	if evidence := c.thirdPartyEvidence(run); len(evidence) > 0 {
		from := "a third party"
		if origin := models.Origin(evidence[0].URL); origin != "" {
			from += " (" + origin + ")"
		}
		return "The only trouble that I saw came from " + from + ": " + clip(evidence[0].Text)
	}
	if run.WithoutThirdParties == nil {
		return ""
	}
	again := "In one more replay, with third parties cut off"
	if hosts := run.Attempts[run.Shown()].ThirdParties; len(hosts) > 0 {
		again += " (" + some(hosts) + ")"
	}
	switch run.WithoutThirdParties.Result {
	case models.ResultHeld:
		return again + ", it passed"
	case models.ResultReproduced:
		return again + ", it still failed"
	default:
		return again + ", I could not check it, so I do not blame them"
	}
}

func (c Case) criticalTold(v models.Verdict) string {
	if !v.Critical {
		return ""
	}
	return "This is critical, because " + c.criticalBecause(v.Attempts[slices.IndexFunc(v.Attempts, c.isCritical)])
}

// stepsTold names the steps that were not done as they stand.
func stepsTold(run models.Run) []string {
	var told []string
	skips := map[int]int{}
	for _, attempt := range run.Attempts {
		for _, step := range attempt.Skipped {
			skips[step]++
		}
	}
	_, n := run.Tally()
	for _, step := range slices.Sorted(maps.Keys(skips)) {
		told = append(told, fmt.Sprintf("I skipped the optional step %d in %s, since nothing matched it", step, share(skips[step], n)))
	}
	if at := slices.IndexFunc(run.Attempts, func(attempt models.Attempt) bool { return attempt.CleanupFailure != "" }); at >= 0 {
		told = append(told, "The cleanup failed, which changes no result but may have left data behind: "+run.Attempts[at].CleanupFailure)
	}
	return told
}

func requestsTold(attempt models.Attempt) []string {
	var told []string
	if len(attempt.OpenRequests) > 0 {
		told = append(told, "I stopped waiting for "+some(attempt.OpenRequests)+
			", which had not answered; listing a long poll under ignore_requests spares that wait")
	}
	if len(attempt.Refused) > 0 {
		told = append(told, "I kept the page from loading "+some(attempt.Refused)+", which the project does not allow")
	}
	return told
}

func withMessage(text string, attempt models.Attempt) string {
	if attempt.Message == "" {
		return text
	}
	return text + ": " + attempt.Message
}

func firstWith(run models.Run, result models.Result) models.Attempt {
	for _, attempt := range run.Attempts {
		if attempt.Result == result {
			return attempt
		}
	}
	return models.Attempt{}
}
