package triage

import (
	"cmp"
	"context"
	"strings"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/judge"
	"referee/referee/review"
)

// router has all that bears on a route besides the replays: a project's settings and its rules' records, as of one moment.
type router struct {
	db      *store.Store
	project models.ProjectVersion
	records map[string][]models.ConditionRecord
	// backing has the records of the rules that may back a finding.
	backing map[string]models.Record
}

func newRouter(ctx context.Context, db *store.Store, project models.ProjectVersion) (router, error) {
	records, err := db.Records(ctx, project.Slug)
	r := router{db: db, project: project, records: records, backing: map[string]models.Record{}}
	for _, rule := range project.Project.BackingRules() {
		r.backing[rule.ID], _ = r.recordsOf(rule)
	}
	return r, err
}

// currentRouter is newRouter for the project as it stands.
func currentRouter(ctx context.Context, db *store.Store, slug string) (router, error) {
	project, err := db.Project(ctx, slug)
	if err != nil {
		return router{}, err
	}
	return newRouter(ctx, db, project)
}

// recordsOf parts the record of a rule's present condition from those of its earlier ones.
func (r router) recordsOf(rule models.Rule) (present models.Record, earlier []models.ConditionRecord) {
	for _, record := range r.records[rule.ID] {
		if record.Condition == rule.RecordedCondition() {
			present = record.Record
		} else {
			earlier = append(earlier, record)
		}
	}
	return present, earlier
}

// caseFor is the one place where the inputs of a route are gathered.
func (r router) caseFor(finding models.Finding, check models.Check, mayFile bool) judge.Case {
	c := judge.Case{Project: r.project.Project, Check: check, BackingRecords: r.backing, Contradicted: finding.Contradicted}
	c.Record, _ = r.recordsOf(check.Rule)
	if r.staysOff(finding) {
		c.Suppressed = models.ReasonRuleOff
	}
	if !mayFile {
		c.Brake = models.ReasonWaiting
	}
	return c
}

// CaseForReplay is the case that a worker replays, in a project that has its secrets.
func (s *Service) CaseForReplay(ctx context.Context, project models.ProjectVersion, finding models.Finding, run models.FindingRun) (judge.Case, error) {
	// The check is stored, so it is bound to the project without them.
	check, err := projects.Rebind(finding, projects.Masked(project.Project))
	if err != nil {
		return judge.Case{}, err
	}
	r, err := newRouter(ctx, s.Store, project)
	if err != nil {
		return judge.Case{}, err
	}
	c := r.caseFor(finding, check, mayFile(run))
	// The run may well settle the contradiction, and must then have the attempts for a higher route.
	c.Contradicted = false
	// Known beforehand, a brake spares the replays toward a filing that cannot happen.
	brake, err := r.brakeOn(ctx, c, nil)
	c.Brake = cmp.Or(brake, c.Brake)
	return c, err
}

// judge gives a run its verdict, with the brakes as they are now. If the verdict is to file, no other finding of the
// project can be filed until the transaction ends, which keeps the daily cap exact however many workers there are.
func (r router) judge(ctx context.Context, c judge.Case, attempts models.Run) (models.Verdict, error) {
	verdict := judge.Verdict(c, attempts)
	if verdict.Route != models.RouteFile && verdict.Reason != models.ReasonWaiting {
		return verdict, nil
	}
	if verdict.Route == models.RouteFile {
		if err := r.db.LockFiling(ctx, r.project.Slug); err != nil {
			return models.Verdict{}, err
		}
	}
	brake, err := r.brakeOn(ctx, c, verdict.Hints)
	if err != nil {
		return models.Verdict{}, err
	}
	c.Brake = cmp.Or(brake, c.Brake)
	return judge.Verdict(c, attempts), nil
}

// judgeCode gives a code-review finding its verdict. Nothing has tested the claim, so it goes no further than the queue.
func (r router) judgeCode(finding *models.Finding, code models.CodeFinding) {
	rule := r.project.Project.Review.RuleOf(code.Pattern)
	c := r.caseFor(*finding, models.Check{Rule: rule}, false)
	v := review.Score(code, c.Project.Review, c.Record)
	finding.Check = models.Check{Bundle: models.Bundle{Title: v.Title, Source: v.Source, Description: v.Description}, Rule: rule}
	finding.Verdict = models.Verdict{
		Title: v.Title, Rule: rule.ID, Route: models.RouteSuspect, Reason: models.ReasonScore, Code: &v,
		Score: models.Score{Value: v.Score, Oracle: rule.Oracle, Precision: v.Terms[0].Value, Record: c.Record, Prior: rule.Prior},
		Seen:  review.Sum(v), Why: "This code-review finding scores " + v.Why, Run: models.Run{Attempts: []models.Attempt{}},
	}
	if v.Reported {
		finding.Route = models.RouteQueue
	}
}

// rejudge routes a waiting finding again on the evidence that it has, and reports whether its verdict has changed.
// Only a new run files a finding.
func (r router) rejudge(ctx context.Context, finding *models.Finding) (changed bool, err error) {
	old := finding.Verdict
	if !lifecycle.Waiting(*finding) {
		return false, nil
	}
	if finding.Code != nil {
		r.judgeCode(finding, finding.Code.CodeFinding)
		return finding.Why != old.Why, nil
	}
	if !projects.RuleChanged(r.project.Project, finding.Check.Rule) {
		finding.Check.Rule = projects.CurrentRule(r.project.Project, finding.Check.Rule)
	}
	verdict, err := r.judge(ctx, r.caseFor(*finding, finding.Check, false), old.Run)
	if err != nil {
		return false, err
	}
	if verdict.Route == "" || sameStanding(old, verdict) {
		return false, nil
	}
	if strings.HasPrefix(old.Rationale, verdict.Rationale) {
		// The replays are the same, and the gates have added to their story.
		verdict.Rationale = old.Rationale
	}
	finding.Verdict = verdict
	return true, nil
}

func sameStanding(a, b models.Verdict) bool {
	return a.Route == b.Route && a.Reason == b.Reason && a.Score == b.Score && a.Grade == b.Grade &&
		a.Thresholds == b.Thresholds && a.Surface == b.Surface && a.Critical == b.Critical
}

// staysOff reports whether a rule was deleted while it was switched off, which brings none of its findings back.
func (r router) staysOff(finding models.Finding) bool {
	return finding.Reason == models.ReasonRuleOff && projects.RuleDeleted(r.project.Project, finding.Check.Rule)
}
