package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"referee/models"
)

type runRow struct {
	ID             int64
	FindingID      int64
	Trigger        models.Trigger
	DeployID       int64
	Deploy         string
	RequestedAt    time.Time
	Failures       int
	Progress       document[[]models.Result]
	Verdict        document[*models.Verdict]
	EvidenceFolder string
	FinishedAt     *time.Time
}

func (r runRow) model() models.FindingRun {
	run := models.FindingRun{
		ID: r.ID, FindingID: r.FindingID, Trigger: r.Trigger, DeployID: r.DeployID, Deploy: r.Deploy, RequestedAt: r.RequestedAt.UTC(),
		Failures: r.Failures, Progress: r.Progress.value, Verdict: r.Verdict.value, EvidenceFolder: r.EvidenceFolder,
	}
	if r.FinishedAt != nil {
		run.FinishedAt = new(r.FinishedAt.UTC())
	}
	return run
}

// AddRun opens a run. A finding has at most one that is open.
func (s *Store) AddRun(ctx context.Context, finding int64, trigger models.Trigger) (models.FindingRun, error) {
	row := runRow{FindingID: finding, Trigger: trigger, RequestedAt: s.Now()}
	if err := s.db.WithContext(ctx).Table("runs").Create(&row).Error; err != nil {
		return models.FindingRun{}, fmt.Errorf("opening a run of finding %d: %w", finding, err)
	}
	err := s.stampDeploy(ctx, &row)
	return row.model(), err
}

// OpenRun returns the run of a finding that has no final verdict yet, if there is one.
func (s *Store) OpenRun(ctx context.Context, finding int64) (run models.FindingRun, open bool, err error) {
	runs, err := s.runsWhere(ctx, "finding_id = ? AND finished_at IS NULL", finding)
	if len(runs) == 0 {
		return run, false, err
	}
	return runs[0], true, nil
}

// Runs returns every run of a finding, newest first.
func (s *Store) Runs(ctx context.Context, finding int64) ([]models.FindingRun, error) {
	return s.runsWhere(ctx, "finding_id = ?", finding)
}

func (s *Store) runsWhere(ctx context.Context, condition string, finding int64) ([]models.FindingRun, error) {
	var rows []runRow
	if err := s.db.WithContext(ctx).Table("runs").Where(condition, finding).Order("id DESC").Scan(&rows).Error; err != nil {
		return nil, fmt.Errorf("reading the runs of finding %d: %w", finding, err)
	}
	return modelsOf(rows), nil
}

// SaveRun stores how a try of a run ended. Call it after LockFinding.
func (s *Store) SaveRun(ctx context.Context, run models.FindingRun) error {
	err := s.db.WithContext(ctx).Exec(`UPDATE runs SET failures = ?, verdict = ?, evidence_folder = ?, finished_at = ?,
		progress = NULL, held_until = NULL WHERE id = ?`, run.Failures, document[*models.Verdict]{run.Verdict}, run.EvidenceFolder, run.FinishedAt, run.ID).Error
	if err != nil {
		return fmt.Errorf("storing run %d: %w", run.ID, err)
	}
	return nil
}

// sameTry is true of a run whose try, counted by the failures before it, has not ended.
const sameTry = "id = ? AND failures = ? AND finished_at IS NULL"

// BeginTry clears the progress that a dead worker has left, and notes the deploy, which may have changed while the
// run waited. It reports false if that try has ended.
func (s *Store) BeginTry(ctx context.Context, run models.FindingRun) (bool, error) {
	result := s.db.WithContext(ctx).Exec("UPDATE runs SET progress = '[]' WHERE "+sameTry, run.ID, run.Failures)
	if result.Error != nil {
		return false, fmt.Errorf("beginning a try of run %d: %w", run.ID, result.Error)
	}
	if result.RowsAffected == 0 {
		return false, nil
	}
	return true, s.stampDeploy(ctx, &runRow{ID: run.ID, FindingID: run.FindingID})
}

// ShowProgress stores the progress of a run and tells the watchers, unless that try of it has already ended.
func (s *Store) ShowProgress(ctx context.Context, project string, run models.FindingRun) error {
	result := s.db.WithContext(ctx).Exec("UPDATE runs SET progress = ? WHERE "+sameTry,
		document[[]models.Result]{run.Progress}, run.ID, run.Failures)
	if result.Error != nil {
		return fmt.Errorf("storing the progress of run %d: %w", run.ID, result.Error)
	}
	if result.RowsAffected == 0 {
		return nil
	}
	return s.announce(ctx, Interest{Project: project, Finding: run.FindingID})
}

// LastRun returns the newest run of a finding that has ended, or the zero run.
func (s *Store) LastRun(ctx context.Context, finding int64) (models.FindingRun, error) {
	runs, err := s.runsWhere(ctx, "id = (SELECT max(id) FROM runs WHERE finding_id = ? AND finished_at IS NOT NULL)", finding)
	if len(runs) == 0 {
		return models.FindingRun{}, err
	}
	return runs[0], nil
}

// WaitingRuns returns the open runs of a project that have failed on our side, oldest first.
func (s *Store) WaitingRuns(ctx context.Context, project string) ([]models.FindingRun, error) {
	return s.waitingRuns(ctx, project, "true")
}

func (s *Store) waitingRuns(ctx context.Context, project, condition string, args ...any) ([]models.FindingRun, error) {
	var rows []runRow
	err := s.db.WithContext(ctx).Table("runs r").Select("r.id, r.finding_id, r.trigger, r.failures").Joins("JOIN findings f ON f.id = r.finding_id").
		Where("r.finished_at IS NULL AND r.failures > 0 AND f.project = ?", project).Where(condition, args...).Order("r.id").Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("listing the waiting runs of %s: %w", project, err)
	}
	return modelsOf(rows), nil
}

// Run returns one run of a finding.
func (s *Store) Run(ctx context.Context, finding, id int64) (models.FindingRun, error) {
	var rows []runRow
	if err := s.db.WithContext(ctx).Table("runs").Where("finding_id = ? AND id = ?", finding, id).Scan(&rows).Error; err != nil {
		return models.FindingRun{}, fmt.Errorf("reading run %d: %w", id, err)
	}
	if len(rows) == 0 {
		return models.FindingRun{}, models.Errorf(models.ErrNotFound, "finding %d has no run %d", finding, id)
	}
	return rows[0].model(), nil
}

// RunPage returns a page of a finding's runs, newest first. The cursor is the Next of the page before.
func (s *Store) RunPage(ctx context.Context, finding int64, cursor string) (page models.Page[models.FindingRun], err error) {
	const size = 20
	before, err := strconv.ParseInt(cmp.Or(cursor, strconv.FormatInt(math.MaxInt64, 10)), 10, 64)
	if err != nil {
		return page, &models.Error{Kind: models.ErrInvalid, Message: "these runs cannot be listed", Faults: []models.Fault{badCursor}}
	}
	var rows []runRow
	if err := s.db.WithContext(ctx).Table("runs").Where("finding_id = ? AND id < ?", finding, before).Order("id DESC").Limit(size + 1).Scan(&rows).Error; err != nil {
		return page, fmt.Errorf("reading the runs of finding %d: %w", finding, err)
	}
	if len(rows) > size {
		rows, page.Next = rows[:size], fmt.Sprint(rows[size-1].ID)
	}
	page.Items = modelsOf(rows)
	return page, nil
}
