package store

import (
	"context"
	"fmt"
)

// Installation is what a process compares its key and its evidence store with. It is zero until a server has started.
type Installation struct {
	Marker string
	Sealed []byte
}

// LockInstallation reads the installation, and keeps others from changing it until the transaction ends.
func (s *Store) LockInstallation(ctx context.Context) (installation Installation, err error) {
	if err := s.lockName(ctx, "record of the installation"); err != nil {
		return installation, err
	}
	if err := s.db.WithContext(ctx).Raw("SELECT marker, sealed FROM installation").Scan(&installation).Error; err != nil {
		return installation, fmt.Errorf("reading the record of the installation: %w", err)
	}
	return installation, nil
}

// SaveInstallation replaces the installation. Call it after LockInstallation.
func (s *Store) SaveInstallation(ctx context.Context, installation Installation) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO installation (marker, sealed) VALUES (?, decode(?, 'hex'))
		ON CONFLICT (single) DO UPDATE SET marker = excluded.marker, sealed = excluded.sealed`,
		installation.Marker, fmt.Sprintf("%x", installation.Sealed)).Error
	if err != nil {
		return fmt.Errorf("storing the record of the installation: %w", err)
	}
	return nil
}
