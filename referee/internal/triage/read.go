package triage

import (
	"context"
	"slices"
	"strings"

	"referee/models"
	"referee/models/store"
	"referee/referee/bundle"
	"referee/referee/internal/lifecycle"
	"referee/referee/score"
)

// The stored numbers of a waiting finding may lag behind its rule's record: see fewWaiting. Whatever shows them reads here.

// Finding returns one finding.
func (s *Service) Finding(ctx context.Context, id int64) (models.Finding, error) {
	finding, err := s.Store.Finding(ctx, id)
	if err != nil {
		return finding, err
	}
	err = catchUp(ctx, s.Store, &finding)
	return finding, err
}

// List returns a page of whole findings.
func (s *Service) List(ctx context.Context, query models.FindingQuery) (models.Page[models.Finding], error) {
	page, err := s.Store.Findings(ctx, query)
	if err != nil {
		return page, err
	}
	findings := make([]*models.Finding, len(page.Items))
	for i := range page.Items {
		findings[i] = &page.Items[i]
	}
	return page, catchUp(ctx, s.Store, findings...)
}

// Rows returns a page of a list.
func (s *Service) Rows(ctx context.Context, query models.FindingQuery) (models.Page[models.FindingRow], error) {
	page, err := s.Store.FindingRows(ctx, query)
	if err != nil || query.State != models.StateQueued && query.State != models.StateSuspect {
		return page, err
	}
	if behind, err := s.Store.HasRescorings(ctx, query.Project); err != nil || !behind {
		return page, err
	}
	r, err := currentRouter(ctx, s.Store, query.Project)
	if err != nil {
		return page, err
	}
	for i, row := range page.Items {
		if rule, known := r.ruleOfRow(row); known && row.N > 0 {
			record, _ := r.recordsOf(rule)
			page.Items[i].Score = score.Of(r.project.Project, rule, record, row.K, row.N).Value
		}
	}
	return page, nil
}

func (r router) ruleOfRow(row models.FindingRow) (models.Rule, bool) {
	if source, isAgents := strings.CutPrefix(row.Rule, "agent:"); isAgents {
		return bundle.AgentRule(source), true
	}
	rules := r.rules()
	at := slices.IndexFunc(rules, func(rule models.Rule) bool { return rule.ID == row.Rule })
	if at < 0 {
		return models.Rule{}, false
	}
	return rules[at], true
}

// catchUp gives findings of one project the numbers of this moment, and stores nothing. One that is about to move
// keeps its old ones, which explain where it still is.
func catchUp(ctx context.Context, db *store.Store, findings ...*models.Finding) error {
	findings = slices.DeleteFunc(findings, func(finding *models.Finding) bool { return !lifecycle.Waiting(*finding) })
	if len(findings) == 0 {
		return nil
	}
	if behind, err := db.HasRescorings(ctx, findings[0].Project); err != nil || !behind {
		return err
	}
	r, err := currentRouter(ctx, db, findings[0].Project)
	if err != nil {
		return err
	}
	for _, finding := range findings {
		now := *finding
		if _, err := r.rejudge(ctx, &now); err != nil {
			return err
		}
		if now.Standing() == finding.State {
			*finding = now
		}
	}
	return nil
}
