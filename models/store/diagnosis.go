package store

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

// AddDiagnosisRequest notes that a finding with a new ticket waits for its diagnosis.
func (s *Store) AddDiagnosisRequest(ctx context.Context, finding int64) error {
	err := s.db.WithContext(ctx).Exec("INSERT INTO diagnoses (finding_id, requested_at) VALUES (?, ?)", finding, s.Now()).Error
	if err != nil {
		return fmt.Errorf("asking for the diagnosis of finding %d: %w", finding, err)
	}
	return nil
}

// Diagnosis returns the diagnosis of a finding's ticket. The request is zero if there has been none.
func (s *Store) Diagnosis(ctx context.Context, finding int64) (models.DiagnosisRequest, error) {
	var row struct {
		RequestedAt time.Time
		Result      document[*models.Diagnosis]
	}
	err := s.db.WithContext(ctx).Raw("SELECT requested_at, result FROM diagnoses WHERE finding_id = ?", finding).Scan(&row).Error
	if err != nil {
		return models.DiagnosisRequest{}, fmt.Errorf("reading the diagnosis of finding %d: %w", finding, err)
	}
	return models.DiagnosisRequest{At: row.RequestedAt, Result: row.Result.value}, nil
}

// SaveDiagnosis answers the open request of a locked finding, and reports whether there was one.
func (s *Store) SaveDiagnosis(ctx context.Context, finding models.Finding, diagnosis models.Diagnosis) (saved bool, err error) {
	result := s.db.WithContext(ctx).Exec("UPDATE diagnoses SET result = ? WHERE finding_id = ? AND result IS NULL",
		document[models.Diagnosis]{diagnosis}, finding.ID)
	if result.Error != nil {
		return false, fmt.Errorf("storing the diagnosis of finding %d: %w", finding.ID, result.Error)
	}
	return result.RowsAffected > 0, s.announce(ctx, Interest{Project: finding.Project, Finding: finding.ID})
}
