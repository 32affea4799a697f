package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

var errSharedSessions = errors.New("the database is behind a pooler in transaction mode, where locks and notifications do not work; " +
	"set PgBouncer's pool_mode to session, or connect to PostgreSQL itself")

// refuseSharedSessions opens two connections. If a pooler lends its sessions out for a transaction at a time, either the
// second gets the session that the first has just used, or the first gets another the next time.
func refuseSharedSessions(ctx context.Context, config *pgx.ConnConfig) error {
	var connections [2]*pgx.Conn
	for i := range connections {
		connection, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return fmt.Errorf("connecting to the database: %w", err)
		}
		defer connection.Close(ctx)
		connections[i] = connection
	}
	var sessions [3]int
	for i := range sessions {
		// A prepared statement is among what such a pooler breaks.
		if err := connections[i%2].QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeSimpleProtocol).Scan(&sessions[i]); err != nil {
			return fmt.Errorf("asking for the database's session: %w", err)
		}
	}
	if sessions[0] == sessions[1] || sessions[0] != sessions[2] {
		return errSharedSessions
	}
	return nil
}
