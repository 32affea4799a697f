package server

import (
	"context"
	"errors"

	"referee/models/localpg"
	"referee/models/store"
)

// Database is the store, with the private PostgreSQL that it may stand on.
type Database struct {
	*store.Store
	private *localpg.Server
}

// OpenDatabase uses the configured URL, or else gets the private server from localpg.Start or localpg.Visit.
func OpenDatabase(ctx context.Context, settings StorageSettings, private func(context.Context, string) (*localpg.Server, error)) (db Database, err error) {
	url := settings.DatabaseURL
	if url == "" {
		if db.private, err = private(ctx, settings.Data); err != nil {
			return Database{}, err
		}
		url = db.private.URL()
	}
	if db.Store, err = store.Open(ctx, url); err != nil {
		return Database{}, errors.Join(err, db.Close())
	}
	return db, nil
}

// Close also stops the private PostgreSQL, if this process started it.
func (db Database) Close() (err error) {
	if db.Store != nil {
		err = db.Store.Close()
	}
	if db.private != nil {
		err = errors.Join(err, db.private.Stop())
	}
	return err
}
