// Package storetest gives each test a database of its own, on a real PostgreSQL that ends with the test binary.
package storetest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"strings"
	"sync"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // Registers the driver "pgx".

	"referee/migrations"
	"referee/models/localpg"
	"referee/models/store"
)

const template = "migrated"

type server struct {
	*localpg.Server
	admin *sql.DB
}

// shared starts on first use, since making a server takes a second and cloning a database far less.
var shared = sync.OnceValues(func() (server, error) {
	ctx := context.Background()
	postgres, err := localpg.Throwaway(ctx)
	if err != nil {
		return server{}, err
	}
	admin, err := sql.Open("pgx", postgres.URL())
	if err != nil {
		return server{}, err
	}
	if _, err := admin.ExecContext(ctx, "CREATE DATABASE "+template); err != nil {
		return server{}, err
	}
	db, err := sql.Open("pgx", postgres.DatabaseURL(template))
	if err != nil {
		return server{}, err
	}
	return server{postgres, admin}, errors.Join(migrations.Up(ctx, db), db.Close())
})

// New returns a store on a fresh database.
func New(t testing.TB) *store.Store {
	t.Helper()
	opened, err := store.Open(t.Context(), URL(t))
	if err != nil {
		t.Fatalf("opening the store: %v", err)
	}
	t.Cleanup(func() { opened.Close() })
	return opened
}

// URL returns the address of a fresh database that has the current schema.
func URL(t testing.TB) string {
	t.Helper()
	return clone(t, template)
}

// EmptyURL returns the address of a fresh database that has no schema.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return clone(t, "template0")
}

// TakeDown drops the connections to a database, and has it refuse new ones until bringUp is called.
func TakeDown(t testing.TB, databaseURL string) (bringUp func()) {
	t.Helper()
	postgres, _ := shared() // It has given out the URL.
	address, err := url.Parse(databaseURL)
	if err != nil {
		t.Fatal(err)
	}
	name := strings.TrimPrefix(address.Path, "/")
	run := func(statement string, args ...any) {
		if _, err := postgres.admin.Exec(statement, args...); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	run("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false")
	// A connection that is just being made escapes both. Renaming waits for it, and fails while any is left.
	for range 3 {
		run("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = $1", name)
		if _, err := postgres.admin.Exec("ALTER DATABASE " + name + " RENAME TO " + name + "_down"); err == nil {
			break
		}
	}
	run("ALTER DATABASE " + name + "_down RENAME TO " + name)
	return func() { run("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true") }
}

func clone(t testing.TB, from string) string {
	t.Helper()
	postgres, err := shared()
	if err != nil {
		t.Fatalf("starting PostgreSQL: %v", err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	if _, err := postgres.admin.Exec("CREATE DATABASE " + name + " TEMPLATE " + from); err != nil {
		t.Fatalf("creating a database: %v", err)
	}
	t.Cleanup(func() {
		if _, err := postgres.admin.Exec("DROP DATABASE " + name + " WITH (FORCE)"); err != nil {
			t.Errorf("dropping the database: %v", err)
		}
	})
	return postgres.DatabaseURL(name)
}
