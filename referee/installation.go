package referee

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"referee/models"
	"referee/models/store"
)

const markerText = "Referee knows its evidence store by this file. Keep it with the evidence.\n"

func markerKey(marker string) string { return "referee-" + marker + ".txt" }

// Install is for a server that starts. The first on a database makes its key and its evidence store the installation's,
// and later ones are refused unless they have the same. With adopt, what differs replaces the installation's instead.
// It also masks what an earlier release has stored openly, and this one takes for a secret.
func (s *Service) Install(ctx context.Context, adopt bool) error {
	if err := s.install(ctx, adopt); err != nil {
		return err
	}
	return s.projects.Reseal(ctx)
}

func (s *Service) install(ctx context.Context, adopt bool) error {
	return s.store.InTx(ctx, func(tx *store.Store) error {
		known, err := tx.LockInstallation(ctx)
		if err != nil {
			return err
		}
		if known.Marker != "" {
			if err := s.compareWith(ctx, known); models.KindOf(err) != models.ErrConflict {
				return err
			} else if !adopt {
				return fmt.Errorf("%w. If the original is lost for good, start once with --adopt", err)
			}
		}
		marker := strings.ToLower(rand.Text())
		if err := s.artifacts.Files.Put(ctx, markerKey(marker), []byte(markerText)); err != nil {
			return err
		}
		return tx.SaveInstallation(ctx, store.Installation{Marker: marker, Sealed: s.projects.Key.Seal(marker)})
	})
}

// CheckInstallation returns an error unless this process has the server's key, and can write to the server's evidence store.
func (s *Service) CheckInstallation(ctx context.Context) error {
	return s.store.InTx(ctx, func(tx *store.Store) error {
		known, err := tx.LockInstallation(ctx)
		if err != nil {
			return err
		}
		if known.Marker == "" {
			return models.Errorf(models.ErrConflict, "no server has used this database yet: start `referee serve` first, or check --database-url")
		}
		if err := s.compareWith(ctx, known); err != nil {
			return err
		}
		return s.artifacts.Files.Put(ctx, markerKey(known.Marker), []byte(markerText))
	})
}

func (s *Service) compareWith(ctx context.Context, known store.Installation) error {
	var differences []string
	if !s.projects.Key.Opens(known.Sealed) {
		differences = append(differences, "the key is not the one that this database is used with: "+
			"set REFEREE_SECRET_KEY to the server's, or to the content of the file \"key\" in its data folder")
	}
	switch file, err := s.artifacts.Files.Open(ctx, markerKey(known.Marker)); {
	case models.KindOf(err) == models.ErrNotFound:
		differences = append(differences, fmt.Sprintf("the evidence store is not the one that this database is used with, as it has no %s: "+
			"give the server's --evidence-url, or share the folder \"evidence\" of its data folder", markerKey(known.Marker)))
	case err != nil:
		return err
	default:
		file.Close()
	}
	if len(differences) > 0 {
		return models.Errorf(models.ErrConflict, "%s", strings.Join(differences, "; and "))
	}
	return nil
}
