package referee

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/bundle"
)

const (
	// A change rescores this many findings before it answers, and leaves the rest to the background. Decisions come
	// in quick succession, so they get less.
	rescoredWithSettings = 2000
	rescoredWithDecision = 200

	rescoreBatch = 100
	rescorePulse = 2 * time.Second
	// rescoreTerm is how long a process that has died can keep a request from the others.
	rescoreTerm = time.Minute
)

// rescoreNow carries out the requests that a change has just committed, for up to limit findings. A failure does not
// fail that change, since its request stays for the background.
func (s *Service) rescoreNow(ctx context.Context, project, rule string, limit int) {
	requests, err := s.store.Rescorings(ctx, project, rule)
	if err == nil && len(requests) > 0 {
		err = s.rescore(ctx, requests, limit)
	}
	if err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, "rescoring failed, and will go on in the background", "project", project, "error", err)
	}
}

// rescoreInBackground carries out the requests that are left over, until ctx or stop ends it.
func (s *Service) rescoreInBackground(ctx context.Context) (stop func()) {
	// A pass may outlast the time that a chore is given, and loses nothing by being cut short, so it runs on ctx.
	return s.repeat(ctx, rescorePulse, func(context.Context) error {
		for ctx.Err() == nil {
			requests, err := s.store.TakeRescorings(ctx, rescoreTerm)
			if err == nil && len(requests) > 0 {
				err = s.rescore(ctx, requests, math.MaxInt32)
			}
			if ctx.Err() == nil && (err != nil || len(requests) == 0) {
				return err
			}
		}
		return nil
	})
}

// rescore carries out requests that all ask for the same. They are finished unless there is more than limit to do.
func (s *Service) rescore(ctx context.Context, requests []store.Rescoring, limit int) error {
	ids, err := s.store.FindingsToRescore(ctx, requests[0], limit)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(ids, rescoreBatch) {
		if err := s.rescoreFindings(ctx, batch); err != nil {
			return err
		}
	}
	if len(ids) == limit {
		return nil
	}
	return s.store.FinishRescorings(ctx, requests)
}

// rescoreFindings does in one transaction the findings that nobody is working on, and then waits for each of the rest.
func (s *Service) rescoreFindings(ctx context.Context, ids []int64) error {
	var free []models.Finding
	err := s.store.InTx(ctx, func(tx *store.Store) (err error) {
		if free, err = tx.LockFreeFindings(ctx, ids); err != nil {
			return err
		}
		return rescoreLocked(ctx, tx, free)
	})
	for _, id := range ids {
		if err == nil && !slices.ContainsFunc(free, func(finding models.Finding) bool { return finding.ID == id }) {
			_, err = s.withFinding(ctx, id, func(tx *store.Store, finding *models.Finding) error {
				return rescoreLocked(ctx, tx, []models.Finding{*finding})
			})
		}
	}
	return err
}

// rescoreLocked reads the settings and the records only once it has the findings, so the last to write is the best informed.
func rescoreLocked(ctx context.Context, tx *store.Store, findings []models.Finding) error {
	if len(findings) == 0 {
		return nil
	}
	project, err := tx.Project(ctx, findings[0].Project)
	if err != nil {
		return err
	}
	records, err := tx.Records(ctx, project.Slug)
	if err != nil {
		return err
	}
	for _, finding := range findings {
		if !followsSettings(finding) {
			continue
		}
		switch record, _ := splitRecords(finding.Check.Rule, records[finding.Check.Rule.ID]); {
		case finding.Code != nil:
			err = rescoreCode(ctx, tx, &finding, project.Project, record)
		case needsReplay(finding, project.Project):
			err = replayForRule(ctx, tx, &finding)
		default:
			err = rescoreFinding(ctx, tx, &finding, project.Project, record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// followsSettings reports whether a finding waits for a person, or would if its rule were on.
func followsSettings(finding models.Finding) bool {
	return finding.State == models.StateQueued || finding.State == models.StateSuspect ||
		finding.State == models.StateRejected && finding.Reason == models.ReasonRuleOff
}

// rescoreFinding judges the attempts of a finding again.
func rescoreFinding(ctx context.Context, tx *store.Store, finding *models.Finding, project models.Project, record models.Record) error {
	if !ruleChanged(finding.Check.Rule, project) {
		finding.Check.Rule = currentRule(project, finding.Check.Rule)
	}
	c := caseOf(project, finding.Check, record)
	c.Contradicted = finding.Contradicted
	c.Brake = models.ReasonWaiting
	old := finding.Verdict
	verdict, err := brakedVerdict(ctx, tx, finding.Project, c, old.Run)
	if err != nil || verdict.Route == "" || sameStanding(old, verdict) {
		return err
	}
	if verdict.Critical == old.Critical {
		// The replays are the same, and the gates may have added to their story.
		verdict.Rationale = old.Rationale
	}
	finding.Verdict = verdict
	return saveRescored(ctx, tx, finding)
}

// saveRescored gives a finding a line in its history only if it has moved.
func saveRescored(ctx context.Context, tx *store.Store, finding *models.Finding) error {
	var event models.Event
	if finding.Standing() != finding.State {
		event = models.Event{Kind: models.EventRescored, Detail: "Rescored after a change of settings or precision. " + finding.Why}
	}
	return tx.SaveFinding(ctx, finding, event)
}

func sameStanding(a, b models.Verdict) bool {
	return a.Route == b.Route && a.Reason == b.Reason && a.Score == b.Score &&
		a.Thresholds == b.Thresholds && a.Surface == b.Surface && a.Critical == b.Critical
}

// needsReplay reports whether a finding's attempts cannot answer what its rule asks now, and new ones could.
func needsReplay(finding models.Finding, project models.Project) bool {
	if project.SwitchedOff(finding.Rule) {
		return false
	}
	hidden := hasKnownBug(finding) && changeOfSettings(bugOf(finding), finding.Check, project) != ""
	if len(finding.Attempts) > 0 && !checkChanged(finding.Check, project) && !hidden {
		return false
	}
	_, err := rebind(finding, project)
	return err == nil
}

// ruleChanged reports whether the project now asks something else of a page under this rule's ID.
func ruleChanged(rule models.Rule, project models.Project) bool {
	return slices.ContainsFunc(bundle.Rules(project), func(now models.Rule) bool { return now.ID == rule.ID && !asksTheSame(now, rule) })
}

func asksTheSame(a, b models.Rule) bool {
	return a.RecordedCondition() == b.RecordedCondition() && a.Given == b.Given && a.Match == b.Match && maps.Equal(a.Observe, b.Observe)
}

func replayForRule(ctx context.Context, tx *store.Store, finding *models.Finding) error {
	if finding.Replaying {
		return nil
	}
	run, err := startRun(ctx, tx, finding, models.TriggerRuleChanged)
	if err != nil {
		return err
	}
	return tx.SaveFinding(ctx, finding, models.Event{
		Kind: models.EventReplayRequested, Detail: "The rule, or what it reads, has changed, so the finding is replayed.", RunID: &run.ID,
	})
}

// brakeOfRun keeps a run that a change of rules, a deploy or the schedule set off from filing a finding that was already waiting.
func brakeOfRun(run models.FindingRun) models.Reason {
	if run.Trigger == models.TriggerRuleChanged || run.Trigger.IsRoutine() {
		return models.ReasonWaiting
	}
	return ""
}
