package judge

import (
	"fmt"
	"strconv"
	"strings"

	"referee/models"
	"referee/referee/score"
)

// why is the verdict in one sentence: the rule, its record, the replays, and what follows from them.
func why(c Case, v models.Verdict) string {
	return fmt.Sprintf("%s (%s) %s%s.", ruleName(c.Check.Rule), recordOf(c), replaysOf(v), consequence(c, v))
}

func ruleName(rule models.Rule) string {
	if rule.Oracle == models.OracleAgent {
		return "The condition that " + strings.TrimPrefix(rule.ID, "agent:") + " wrote"
	}
	if rule.Suite() != "" {
		return "A test of the suite " + rule.Suite()
	}
	return fmt.Sprintf("The %s rule %s", rule.Oracle, rule.ID)
}

func recordOf(c Case) string {
	if c.Record.Decided() == 0 {
		return "no decisions yet"
	}
	return fmt.Sprintf("%d of %s confirmed", c.Record.Confirmed, count(c.Record.Decided(), "decided finding"))
}

func replaysOf(v models.Verdict) string {
	switch v.Outcome {
	case "":
		return "was not replayed"
	case models.OutcomeError:
		return "could not be judged"
	case models.OutcomeNotReproduced:
		return "passed in " + share(v.N, v.N)
	case models.OutcomeBlocked:
		return "was left unchecked in " + share(v.Count(models.ResultBlocked), v.N)
	default:
		return "failed in " + share(v.K, v.N)
	}
}

func consequence(c Case, v models.Verdict) string {
	switch v.Reason {
	case "":
		return ""
	case models.ReasonError:
		return " because " + failure(v.Run) + ", which says nothing about the finding"
	case models.ReasonRuleOff:
		return "; the project has switched this rule off, so the finding is rejected"
	case models.ReasonExpired:
		return "; its preview has gone quiet, so the finding has expired"
	case models.ReasonMemory:
		return "; a person dismissed the same finding and the page has not changed since, so it is rejected"
	case models.ReasonFlakySelector:
		return "; its selector is known to be flaky and the page has not changed since, so it is rejected"
	case models.ReasonThirdParty:
		if heldWithoutThirdParties(v.Run) {
			return " but passed with third parties cut off, so the finding is rejected as a third party's fault"
		}
		return "; the only evidence comes from third parties, so the finding is rejected"
	case models.ReasonNotReproduced:
		return ", so the finding is rejected"
	case models.ReasonBlocked:
		return ", because " + obstacle(v.Run) + ", so the finding stays a suspect"
	case models.ReasonState:
		return " but passed with the typed texts made unique, so they had been used before, and the finding stays a suspect"
	case models.ReasonBelowBar:
		return ", and it takes 2 of the first 3, so the finding stays a suspect"
	case models.ReasonAnotherLook:
		return ", but agent judgment takes 3 of 3, so the finding stays a suspect and needs another look"
	default:
		return ", for a score of " + score.Text(v.Score.Value) + standing(c, v)
	}
}

// standing sets the score of a finding that reproduced often enough against its thresholds.
func standing(c Case, v models.Verdict) string {
	queue, file := threshold(v.Thresholds.Queue), threshold(v.Thresholds.File)
	switch {
	case v.Score.Oracle == models.OracleAgent:
		return ", and agent judgment stays a suspect until a person decides"
	case v.Route == models.RouteSuspect:
		return ": under the " + queue + " that the approval queue takes, so the finding stays a suspect"
	case v.Route == models.RouteFile:
		return ": enough to be filed without approval (" + file + ")"
	case v.Reason == models.ReasonScore:
		return ": enough for the approval queue (" + queue + "), not for automatic filing (" + file + ")"
	default:
		return ": enough to be filed (" + file + "), but " + heldBack(c, v) + ", so it waits for approval"
	}
}

func heldBack(c Case, v models.Verdict) string {
	switch v.Reason {
	case models.ReasonGateway:
		return "a page answered 502 to 504, which may be only a restart"
	case models.ReasonBacked:
		return "a finding that the referee has only backed is never filed automatically"
	case models.ReasonEnvironment:
		return "only a finding in the default environment is filed automatically"
	case models.ReasonShadow:
		return "automatic filing is switched off"
	case models.ReasonDailyCap:
		return "the day's limit of " + count(c.Project.MaxPerDay, "automatic ticket") + " is reached"
	case models.ReasonProbation:
		return "the rule is on probation after recent dismissals"
	case models.ReasonWaiting:
		return "a change of settings, rules or precision never files a finding that is already here"
	case models.ReasonUnproven:
		return "nobody has approved these selectors for this rule yet"
	}
	if c.Contradicted {
		return "another finding contradicts it"
	}
	return "the replays saw other values than the finder did"
}

// obstacle names what blocked the replays.
func obstacle(run models.Run) string {
	switch firstWith(run, models.ResultBlocked).Cause {
	case models.CauseMissing:
		return "a selector matched nothing"
	case models.CauseAmbiguous:
		return "a selector matched several elements"
	case models.CauseUnusable:
		return "an element could not be used"
	case models.CauseUnreadable:
		return "a value could not be read"
	case models.CauseNavigation:
		return "a page could not be opened"
	case models.CauseUnsettled:
		return "the page never settled"
	case models.CauseOutOfScope:
		return "it does not apply where the steps end"
	case models.CauseElsewhere:
		return "the replay did not get to where the bug was seen"
	default:
		return "the steps could not be done as written"
	}
}

// failure names what went wrong on our side.
func failure(run models.Run) string {
	switch firstWith(run, models.ResultError).Cause {
	case models.CauseLogin:
		return "the login failed"
	case models.CausePaused:
		return "the login failed, and the account is paused"
	case models.CauseTLS:
		return "a certificate of the site is not trusted"
	case models.CauseProxy:
		return "the proxy did not let the replay through"
	case models.CauseReset:
		return "the reset hook failed"
	case models.CauseSiteDown:
		return "the whole site is down"
	case models.CauseBrowser:
		return "the browser failed"
	default:
		return "something failed on our side"
	}
}

// threshold writes a setting in full: rounded, it could seem to be one that the score had reached.
func threshold(value float64) string {
	if full := strconv.FormatFloat(value, 'f', -1, 64); len(full) > len("0.00") {
		return full
	}
	return score.Format(value, 2)
}
