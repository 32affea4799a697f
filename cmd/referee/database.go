package main

import (
	"context"
	"errors"

	"referee/models/localpg"
	"referee/models/store"
)

// database is the store, with the private PostgreSQL that it may stand on.
type database struct {
	*store.Store
	private *localpg.Server
}

// openDatabase uses the configured URL, or else gets the private server from localpg.Start or localpg.Visit.
func openDatabase(ctx context.Context, settings storageSettings, private func(context.Context, string) (*localpg.Server, error)) (db database, err error) {
	url := settings.databaseURL
	if url == "" {
		if db.private, err = private(ctx, settings.data); err != nil {
			return database{}, err
		}
		url = db.private.URL()
	}
	if db.Store, err = store.Open(ctx, url); err != nil {
		return database{}, errors.Join(err, db.close())
	}
	return db, nil
}

func (db database) close() (err error) {
	if db.Store != nil {
		err = db.Close()
	}
	if db.private != nil {
		err = errors.Join(err, db.private.Stop())
	}
	return err
}
