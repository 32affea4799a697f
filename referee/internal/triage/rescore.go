package triage

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/lifecycle"
	"referee/referee/internal/projects"
	"referee/referee/internal/recheck"
	"referee/referee/internal/tick"
	"referee/referee/score"
)

const (
	// A change rescores this many findings before it answers, and leaves the rest to the background. Decisions come
	// in quick succession, so they get less.
	rescoredWithSettings = 2000
	rescoredWithDecision = 200

	// With more than fewWaiting findings, a decision rewrites only those that change their route. The stored numbers of the
	// others follow within numbersLag, and are worked out on reading until then.
	fewWaiting = 50
	numbersLag = 10 * time.Minute

	rescoreBatch    = 100
	rescoreInterval = 2 * time.Second
)

// AfterChange rescores the findings of a project whose settings have just been changed, and warns of those that cannot follow.
func (s *Service) AfterChange(ctx context.Context, version models.ProjectVersion) models.ProjectVersion {
	if stranded := s.rescoreNow(ctx, version.Slug, "", rescoredWithSettings).stranded; len(stranded) > 0 {
		version.Warnings = []string{fmt.Sprintf("%d of the findings that are already here cannot follow this change, and keep their old verdicts. For one, %v.", len(stranded), stranded[0].why)}
	}
	return version
}

// rescoreNow carries out the requests that a change has just committed. A failure does not fail that change, since its
// request stays for the background.
func (s *Service) rescoreNow(ctx context.Context, project, rule string, limit int) rescoring {
	done, err := s.rescore(ctx, project, rule, limit)
	if err != nil && ctx.Err() == nil {
		s.Log.WarnContext(ctx, "rescoring failed, and will go on in the background", "project", project, "error", err)
	}
	return done
}

// StartRescoring carries out the requests that are left over, until stop is called.
func (s *Service) StartRescoring(ctx context.Context) (stop func()) {
	return tick.Repeat(ctx, s.Log, rescoreInterval, func(ctx context.Context) error {
		requests, err := s.Store.RulesToRescore(ctx)
		for _, request := range requests {
			_, failure := s.Leases.Try(ctx, "rescoring\n"+request.Project+"\n"+request.Rule, func(ctx context.Context) error {
				_, err := s.rescore(ctx, request.Project, request.Rule, math.MaxInt32)
				return err
			})
			err = errors.Join(err, failure)
		}
		return err
	})
}

// rescore carries out the requests for a rule, or with none those for the whole project. They are finished unless there
// is more than limit to do.
func (s *Service) rescore(ctx context.Context, project, rule string, limit int) (work rescoring, err error) {
	requests, err := s.Store.Rescorings(ctx, project, rule)
	if err != nil {
		return work, err
	}
	if !slices.ContainsFunc(requests, func(request store.Rescoring) bool { return request.Due }) {
		return work, nil
	}
	work.Rescoring = requests[0]
	ids, onlyMoving, err := s.findingsToRescore(ctx, work.Rescoring, limit)
	if err != nil {
		return work, err
	}
	for batch := range slices.Chunk(ids, rescoreBatch) {
		if err := work.batch(ctx, s.Findings, batch); err != nil {
			return work, err
		}
	}
	switch work.moves.Unfinished = len(ids) == limit; {
	case work.moves.Unfinished:
		return work, nil
	case onlyMoving:
		return work, s.Store.PutOffRescorings(ctx, requests, numbersLag)
	default:
		return work, s.Store.FinishRescorings(ctx, requests)
	}
}

// findingsToRescore lists all that a request is about, or after a decision with many waiting only those that may move.
func (s *Service) findingsToRescore(ctx context.Context, request store.Rescoring, limit int) (ids []int64, onlyMoving bool, err error) {
	if afterDecision := request.Rule != "" && !request.ChecksChanged && !request.Moved; !afterDecision {
		ids, err = s.Store.FindingsToRescore(ctx, request, limit)
		return ids, false, err
	}
	if ids, err = s.Store.AnyToRescore(ctx, request, fewWaiting+1); err != nil || len(ids) <= fewWaiting {
		return ids, false, err
	}
	one, err := s.Store.Finding(ctx, ids[0])
	if err != nil {
		return nil, false, err
	}
	r, err := currentRouter(ctx, s.Store, request.Project)
	if err != nil {
		return nil, false, err
	}
	rule := projects.CurrentRule(r.project.Project, one.Check.Rule)
	record, _ := r.recordsOf(rule)
	ids, err = s.Store.FindingsThatMove(ctx, request, score.Precision(record, rule.Prior), limit)
	return ids, true, err
}

// rescoring is a request that is being carried out.
type rescoring struct {
	store.Rescoring
	stranded []strandedFinding
	moves    models.QueueMoves
}

// strandedFinding could not follow a changed check.
type strandedFinding struct {
	id  int64
	why error
}

// batch first does the findings that nobody is working on, and that change no other. Only the rest need the gates.
func (w *rescoring) batch(ctx context.Context, findings lifecycle.Writer, ids []int64) error {
	rest := slices.Clone(ids)
	err := findings.InTx(ctx, func(tx *lifecycle.Tx) error {
		free, err := tx.LockFree(ctx, ids)
		if err != nil {
			return err
		}
		// The settings and the records are read once the findings are locked, so the last to write is the best informed.
		r, err := currentRouter(ctx, tx.Store, w.Project)
		if err != nil {
			return err
		}
		for _, finding := range free {
			if r.ruleIsBack(finding.Finding) {
				continue
			}
			rest = slices.DeleteFunc(rest, func(id int64) bool { return id == finding.ID })
			if err := w.follow(ctx, tx, r, finding); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(rest) == 0 {
		return nil
	}
	return findings.InTx(ctx, func(tx *lifecycle.Tx) error {
		if err := tx.LockGates(ctx, w.Project); err != nil {
			return err
		}
		project, err := tx.HoldSettings(ctx, w.Project)
		if err != nil {
			return err
		}
		return w.withGates(ctx, tx, project, rest)
	})
}

// withGates is for a transaction that holds them.
func (w *rescoring) withGates(ctx context.Context, tx *lifecycle.Tx, project models.ProjectVersion, ids []int64) error {
	r, err := newRouter(ctx, tx.Store, project)
	if err != nil {
		return err
	}
	for _, id := range ids {
		finding, err := tx.Lock(ctx, id)
		if err != nil {
			return err
		}
		wasLive := lifecycle.Live(finding.Finding)
		if err := w.follow(ctx, tx, r, finding); err != nil {
			return err
		}
		if wasLive || !lifecycle.Live(finding.Finding) {
			continue
		}
		bug, err := findBug(ctx, tx, project.Project, finding)
		if err != nil {
			return err
		}
		if err := bug.keepOneRow(ctx); err != nil {
			return err
		}
	}
	return nil
}

// follow brings one finding in line with the project as it is now.
func (w *rescoring) follow(ctx context.Context, tx *lifecycle.Tx, r router, finding *lifecycle.Locked) error {
	defer func(before models.State) { w.moves.Count(before, finding.State) }(finding.State)
	project := r.project.Project
	switch {
	case finding.State == models.StateFiled, finding.State == models.StateFixed, finding.State == models.StateDismissed:
		return followCheck(ctx, tx, project, finding.Finding)
	case !lifecycle.Waiting(finding.Finding) && !lifecycle.RejectedAs(finding.Finding, models.ReasonNotReproduced):
		return nil
	case projects.LostBacking(project, finding.Check):
		// Its claim stands as before, and is replayed to find its place.
	case finding.Code != nil, r.ruleIsOff(finding.Finding):
		return rescoreVerdict(ctx, r, finding)
	}
	outdated := projects.CheckChanged(project, finding.Check) || projects.RuleDeleted(project, finding.Check.Rule) || recheck.Hidden(finding.Finding, project)
	cutShort := finding.Reason == models.ReasonRuleOff && len(finding.Attempts) < score.FirstAttempts
	if !outdated && !cutShort && !projects.LostBacking(project, finding.Check) && !recheck.Restored(finding.Finding, project) {
		return rescoreVerdict(ctx, r, finding)
	}
	if _, obstacle := projects.Rebind(finding.Finding, project); obstacle != nil {
		return w.strand(ctx, r, finding, obstacle)
	}
	if finding.Replaying {
		return nil
	}
	run, err := finding.StartRun(ctx, models.TriggerRuleChanged)
	if err != nil {
		return err
	}
	return finding.Save(ctx, models.Event{
		Kind: models.EventReplayRequested, Detail: "The rule, or what it reads, has changed, so the finding is replayed.", RunID: &run.ID,
	})
}

// strand says on a finding, once, that it cannot be replayed under its changed rule.
func (w *rescoring) strand(ctx context.Context, r router, finding *lifecycle.Locked, obstacle error) error {
	if err := rescoreVerdict(ctx, r, finding); err != nil {
		return err
	}
	if !lifecycle.Live(finding.Finding) {
		return nil
	}
	if w.ChecksChanged {
		w.stranded = append(w.stranded, strandedFinding{finding.ID, obstacle})
	}
	said := unverifiable(obstacle, r.db.Now())
	if finding.Recheck != nil && finding.Recheck.Detail == said.Detail {
		return nil
	}
	finding.Recheck = said
	return finding.Save(ctx, models.Event{Kind: models.EventKind(said.Result), Detail: said.Detail})
}

// rescoreVerdict gives a finding a line in its history only if it has moved.
func rescoreVerdict(ctx context.Context, r router, finding *lifecycle.Locked) error {
	changed, err := r.rejudge(ctx, &finding.Finding)
	if err != nil {
		return err
	}
	if !changed {
		return nil
	}
	var event models.Event
	if finding.Standing() != finding.State {
		event = models.Event{Kind: models.EventRescored, Detail: "Rescored after a change of settings or precision. " + finding.Why}
	}
	return finding.Save(ctx, event)
}

func (r router) ruleIsOff(finding models.Finding) bool {
	return r.project.Project.SwitchedOff(finding.Rule) || r.staysOff(finding)
}

func (r router) ruleIsBack(finding models.Finding) bool {
	return lifecycle.RejectedAs(finding, models.ReasonRuleOff) && !r.ruleIsOff(finding)
}
