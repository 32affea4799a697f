package migrations_test

import (
	"database/sql"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"referee/migrations"
	"referee/models/storetest"
)

func open(t *testing.T, url string) *sql.DB {
	t.Helper()
	db, err := sql.Open("pgx", url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func TestSeveralProcessesMigrateAtOnce(t *testing.T) {
	url := storetest.EmptyURL(t)
	var starts errgroup.Group
	for range 3 {
		db := open(t, url)
		starts.Go(func() error { return migrations.Up(t.Context(), db) })
	}
	if err := starts.Wait(); err != nil {
		t.Fatal(err)
	}
	if _, err := open(t, url).Exec("SELECT FROM users, river_job"); err != nil {
		t.Errorf("the schema is incomplete: %v", err)
	}
}

func TestNewerSchemaIsRefused(t *testing.T) {
	db := open(t, storetest.URL(t))
	if _, err := db.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)"); err != nil {
		t.Fatal(err)
	}
	err := migrations.Up(t.Context(), db)
	if err == nil || !strings.Contains(err.Error(), "version 9999") || !strings.Contains(err.Error(), "upgrade referee") {
		t.Errorf("got %v, want a refusal that names the version and the way out", err)
	}
}
