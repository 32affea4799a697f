package admin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"referee/cmd/referee/internal/server"
	"referee/models"
	"referee/models/localpg"
	"referee/referee"
)

// examineData checks the database, and all that is known only from it.
func (d *doctor) examineData(ctx context.Context) error {
	if d.settings.DatabaseURL == "" && !localpg.Exists(d.settings.Data) {
		d.check(ctx, "database", d.checkPostgreSQL)
		d.check(ctx, "store", d.checkUnusedStore)
		d.say("skipped", "projects", "there are none yet; if there should be, name the server's data folder with --data")
		return nil
	}
	var db server.Database
	var projects []models.ProjectVersion
	reached := d.check(ctx, "database", func(ctx context.Context) (_ string, err error) {
		if db, err = server.OpenDatabase(ctx, d.settings.StorageSettings, localpg.Visit); err == nil {
			projects, err = db.Projects(ctx)
		}
		return fmt.Sprintf("it answers, and its schema is current (projects: %d)", len(projects)), err
	})
	if !reached {
		d.say("skipped", "store", "it is checked against the database, and so are the projects' sites and trackers")
		return db.Close()
	}
	var service *referee.Service
	d.check(ctx, "store", func(ctx context.Context) (_ string, err error) {
		if service, err = d.openService(db); err == nil {
			err = service.CheckInstallation(ctx)
		}
		if err != nil && models.KindOf(err) == "" {
			err = fmt.Errorf("%w; %s", err, mendStore)
		}
		return "it takes evidence, and it and the key are this database's", err
	})
	for _, project := range projects {
		d.examineProject(ctx, service, project)
	}
	return db.Close()
}

const mendStore = "check the free space and this user's rights in --data, or --evidence-url and its keys"

func (d *doctor) checkPostgreSQL(ctx context.Context) (string, error) {
	postgres, err := localpg.Throwaway(ctx)
	if err != nil {
		return "", err
	}
	return "PostgreSQL runs here, and `referee serve` will make a private database in " + d.settings.Data, postgres.Stop()
}

// checkUnusedStore leaves no data folder behind, which would stand in the way of a restore.
func (d *doctor) checkUnusedStore(ctx context.Context) (string, error) {
	if d.settings.Bucket.URL != "" {
		bucket, err := d.settings.OpenEvidence()
		if err != nil {
			return "", err
		}
		if err = bucket.Put(ctx, "doctor/trial", []byte("A trial.\n")); err == nil {
			err = bucket.Remove(ctx, "doctor")
		}
		if err != nil {
			return "", fmt.Errorf("%w; check --evidence-url and its keys", err)
		}
		return "the bucket takes evidence", nil
	}
	for folder := d.settings.Data; ; folder = filepath.Dir(folder) {
		trial, err := os.MkdirTemp(folder, "referee-doctor-")
		if err == nil {
			return "this user can write to " + folder, os.Remove(trial)
		}
		if !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
			return "", fmt.Errorf("cannot write to %s (%w); give this user the right, or choose another folder with --data", folder, errors.Unwrap(err))
		}
	}
}

// openService does not make a key where there is none, which would hide that the real one is missing.
func (d *doctor) openService(db server.Database) (*referee.Service, error) {
	file := filepath.Join(d.settings.Data, "key")
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) && os.Getenv("REFEREE_SECRET_KEY") == "" {
		return nil, models.Errorf(models.ErrConflict,
			"there is no key: set REFEREE_SECRET_KEY to the server's, or put %s back; if no server has run yet, start `referee serve`", file)
	}
	settings := d.settings
	settings.Workers = 0
	return settings.NewService(referee.Config{Store: db.Store, Logger: slog.New(slog.DiscardHandler)}, nil)
}

// examineProject takes a nil service where the key or the store could not be opened.
func (d *doctor) examineProject(ctx context.Context, service *referee.Service, project models.ProjectVersion) {
	d.examineStoredSite(ctx, service, project)
	switch name := project.Project.TrackerName(); {
	case name == "":
		d.say("skipped", "jira", project.Slug+": the project has none, and no other tracker")
	case service == nil:
		d.say("skipped", strings.ToLower(name), project.Slug+": mend the store first")
	default:
		d.check(ctx, strings.ToLower(name), func(ctx context.Context) (string, error) {
			checks, err := service.TestJira(ctx, project.Slug)
			if err != nil {
				return "", err
			}
			return sumUpTracker(project.Slug, name, checks)
		})
	}
}

func (d *doctor) examineStoredSite(ctx context.Context, service *referee.Service, stored models.ProjectVersion) {
	project, opened := stored.Project, false
	if service != nil {
		// The check of the store has said what is wrong with the key or the database.
		if whole, err := service.ProjectWithSecrets(ctx, stored.Slug); err == nil {
			project, opened = whole, true
		}
	}
	if !opened && referee.NeedsSecretsToReplay(project) {
		d.say("skipped", "site", stored.Slug+": its secrets cannot be read; mend the store first, or apply the project again")
		return
	}
	d.examineSites(ctx, stored.Slug, project)
}
