package referee

import (
	"context"
	"time"

	"referee/models"
	"referee/referee/internal/triage"
)

// Report is one bundle as a finder sends it: its Project, its Body in JSON or YAML, the Actor who sends it, and an
// IdempotencyKey that makes it safe to send again.
type Report triage.Report

// Submit stores a finding together with the job that replays it, or returns the finding that it repeats.
// A bad bundle is an error of the kind ErrInvalid; one that is merely empty is also kept as a rejected finding,
// which is returned beside the error.
func (s *Service) Submit(ctx context.Context, report Report) (models.Finding, error) {
	return s.triage.Submit(ctx, triage.Report(report))
}

// Validate reads a report as Submit does, and stores nothing.
func (s *Service) Validate(ctx context.Context, report Report) (models.Check, error) {
	return s.triage.Validate(ctx, triage.Report(report))
}

// SubmitReview stores the code-review findings of a report, in SARIF or Referee's own format. Those at or above the
// threshold join the queue, and the others are suspects. It takes all of the report or none, and is safe to repeat.
func (s *Service) SubmitReview(ctx context.Context, report Report) ([]models.Finding, error) {
	return s.triage.SubmitReview(ctx, triage.Report(report))
}

// Finding returns one finding. A waiting one has the score of this moment, which the store's own copy may lack.
func (s *Service) Finding(ctx context.Context, id int64) (models.Finding, error) {
	return s.triage.Finding(ctx, id)
}

// Findings is Finding for a page of them.
func (s *Service) Findings(ctx context.Context, query models.FindingQuery) (models.Page[models.Finding], error) {
	return s.triage.List(ctx, query)
}

// FindingRows is Findings for as much of each as a list shows.
func (s *Service) FindingRows(ctx context.Context, query models.FindingQuery) (models.Page[models.FindingRow], error) {
	return s.triage.Rows(ctx, query)
}

// AwaitVerdict returns a finding once no run of it is open. When the time is up it returns the finding as it is
// then, with Replaying still set. Of a finding that is merged it returns the one that it has joined.
func (s *Service) AwaitVerdict(ctx context.Context, id int64, timeout time.Duration) (models.Finding, error) {
	return s.triage.AwaitVerdict(ctx, id, timeout)
}

// ReplayAgain asks for a new run of a finding. If one is open it makes no second one, but a run that is waiting
// after an error is tried at once.
func (s *Service) ReplayAgain(ctx context.Context, id int64, actor string) (models.Finding, error) {
	return s.triage.ReplayAgain(ctx, id, actor)
}

// Decide records a person's decision, of which Choice, Note, Cause, By and UserID are read. An approval files the finding.
// Repeating the standing decision changes nothing, and any other is an error of the kind ErrConflict.
func (s *Service) Decide(ctx context.Context, id int64, decision models.Decision) (models.Decided, error) {
	return s.triage.Decide(ctx, id, decision, "")
}

// DecideAsSeen is Decide for someone who saw the finding in a state. Approving one that has been fixed since is an error
// of the kind ErrConflict.
func (s *Service) DecideAsSeen(ctx context.Context, id int64, decision models.Decision, seen models.State) (models.Decided, error) {
	return s.triage.Decide(ctx, id, decision, seen)
}

// Undo withdraws the standing decision, if there is one, and with it an unsent ticket that it made.
// The finding goes back to where its verdict put it, unless the tracker has its ticket, which gets a comment.
func (s *Service) Undo(ctx context.Context, id int64, actor string) (models.Decided, error) {
	return s.triage.Undo(ctx, id, actor, time.Time{})
}

// UndoTakenAt is Undo for someone who has seen the decision that was taken at a time, unless that is zero.
// If another stands by now, it is an error of the kind ErrConflict.
func (s *Service) UndoTakenAt(ctx context.Context, id int64, actor string, at time.Time) (models.Decided, error) {
	return s.triage.Undo(ctx, id, actor, at)
}

// Merge has a finding join another of its project, or the one that the other has joined, and returns that one.
func (s *Service) Merge(ctx context.Context, id, into int64, actor string) (models.Finding, error) {
	return s.triage.Merge(ctx, id, into, actor)
}

// Split takes a finding out of the one that it has joined, and has it judged afresh. The referee never merges it again.
func (s *Service) Split(ctx context.Context, id int64, actor string) (models.Finding, error) {
	return s.triage.Split(ctx, id, actor)
}

// Forget ends an entry of a project's memory, and has the findings that it keeps rejected judged afresh.
// A dismissal itself stands, and still counts for its rule.
func (s *Service) Forget(ctx context.Context, project string, id int64, actor string) error {
	return s.triage.Forget(ctx, project, id, actor)
}

// Promote makes a project rule of the condition that a finding brought, and judges again under that rule every
// waiting finding that asks the same. Repeating a promotion that was cut short finishes it.
func (s *Service) Promote(ctx context.Context, id int64, promotion models.Promotion, actor string) (models.Promoted, error) {
	return s.triage.Promote(ctx, id, promotion, actor)
}

// Deploy records that a project's site has changed, and has its live findings checked again. The version may be empty.
func (s *Service) Deploy(ctx context.Context, project, version, actor string) (models.Deployed, error) {
	return s.DeployAt(ctx, project, "", version, actor)
}

// DeployAt is Deploy for the environment at a base URL, whose findings alone are checked again.
func (s *Service) DeployAt(ctx context.Context, project, baseURL, version, actor string) (models.Deployed, error) {
	return s.triage.Deploy(ctx, project, baseURL, version, actor)
}

// Rules lists the built-in rules, the project's own, those of the sources that brought their own conditions,
// and the patterns that code reviews have reported.
func (s *Service) Rules(ctx context.Context, slug string) ([]models.RuleStanding, error) {
	return s.triage.Rules(ctx, slug)
}

// RequestScan has a project's site scanned. If a scan is waiting to start, it returns that one.
func (s *Service) RequestScan(ctx context.Context, slug, actor string) (models.Scan, error) {
	return s.RequestScanAt(ctx, slug, "", actor)
}

// RequestScanAt is RequestScan for the environment at a base URL.
func (s *Service) RequestScanAt(ctx context.Context, slug, baseURL, actor string) (models.Scan, error) {
	project, site, err := s.projects.Site(ctx, slug, baseURL)
	if err != nil {
		return models.Scan{}, err
	}
	if err := project.RefuseIfArchived(); err != nil {
		return models.Scan{}, err
	}
	return s.store.At(site).AddScan(ctx, slug, models.ScanOnRequest, actor)
}

// RuleLike says how to submit a check under a rule that asks what its own condition asks, or nothing if none does.
func (s *Service) RuleLike(ctx context.Context, slug string, check models.Check) (string, error) {
	return s.triage.RuleLike(ctx, slug, check)
}
