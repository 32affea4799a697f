// Package store holds every query and transaction, and the job queue, on PostgreSQL.
//
// Names that were added after the first release are exported for Referee's own packages, and are not offered to
// other programs.
package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivertype"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/logger"

	"referee/migrations"
	"referee/models"
)

const (
	// maxConnections leaves room for several processes under PostgreSQL's default limit of 100.
	maxConnections = 16
	connectTimeout = 10 * time.Second
)

// Store is the database. The one that InTx hands out has the same methods, and runs them in its transaction.
type Store struct {
	db     *gorm.DB
	pool   *sql.DB
	config *pgx.ConnConfig
	jobs   *river.Client[*sql.Tx]
	// clock is nil for the real one.
	clock    func() time.Time
	watchers *watchers
	// site is the one that deploys, outages, scans and the search for duplicates are about.
	site models.Site
}

// Open connects to the database and brings its schema up to date.
func Open(ctx context.Context, databaseURL string) (*Store, error) {
	config, err := pgx.ParseConfig(databaseURL)
	if err != nil {
		// The parser's message quotes the URL, which may hold a password.
		return nil, models.Errorf(models.ErrInvalid, "the database URL cannot be read: write it as postgres://USER:PASSWORD@HOST:5432/NAME")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	s := &Store{pool: stdlib.OpenDB(*config), config: config, watchers: newWatchers(config)}
	s.pool.SetMaxOpenConns(maxConnections)
	s.pool.SetMaxIdleConns(maxConnections)
	s.pool.SetConnMaxIdleTime(5 * time.Minute)
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context) (err error) {
	if err := s.Ping(ctx); err != nil {
		return fmt.Errorf("cannot reach the database %q at %s:%d; check that it runs and that its URL is right: %w",
			s.config.Database, s.config.Host, s.config.Port, firstCause(err))
	}
	if err := refuseSharedSessions(ctx, s.config); err != nil {
		return err
	}
	if err := migrations.Up(ctx, s.pool); err != nil {
		return err
	}
	s.db, err = gorm.Open(postgres.New(postgres.Config{Conn: s.pool}), &gorm.Config{
		Logger:                 logger.Discard,
		SkipDefaultTransaction: true,
		TranslateError:         true,
		DisableAutomaticPing:   true,
	})
	if err != nil {
		return fmt.Errorf("opening the database: %w", err)
	}
	s.jobs, err = river.NewClient(riverdatabasesql.New(s.pool), &river.Config{
		FetchCooldown: fetchCooldown, Middleware: []rivertype.Middleware{river.JobInsertMiddlewareFunc(dueAtOnce)},
	})
	if err != nil {
		return fmt.Errorf("opening the job queue: %w", err)
	}
	return nil
}

// firstCause digs to the bottom of a connection error, which otherwise has a line for each address tried.
func firstCause(err error) error {
	if several, ok := err.(interface{ Unwrap() []error }); ok && len(several.Unwrap()) > 0 {
		return firstCause(several.Unwrap()[0])
	}
	if cause := errors.Unwrap(err); cause != nil {
		return firstCause(cause)
	}
	return err
}

// Close ends the connections.
func (s *Store) Close() error {
	s.watchers.close()
	return s.pool.Close()
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.pool.PingContext(ctx) }

// IsDown reports whether an error means that the database cannot be reached, or is restarting.
func IsDown(err error) bool {
	const operatorIntervention = "57P"
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	answer, answered := errors.AsType[*pgconn.PgError](err)
	return refused || errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed) || pgconn.SafeToRetry(err) ||
		answered && strings.HasPrefix(answer.Code, operatorIntervention)
}

// Now is the time that records are stamped with, as exact as PostgreSQL keeps it.
func (s *Store) Now() time.Time {
	now := time.Now
	if s.clock != nil {
		now = s.clock
	}
	return now().UTC().Truncate(time.Microsecond)
}

// databaseTime is SQL for a time on the database's clock, by which leases and jobs lapse, so that machines whose
// clocks differ agree on them.
func (s *Store) databaseTime(fromNow time.Duration) clause.Expr {
	if s.clock != nil {
		fromNow += time.Until(s.clock())
	}
	return gorm.Expr("clock_timestamp() + make_interval(secs => ?)", fromNow.Seconds())
}

// WithClock returns a store on the same connections that reads the time from clock. For that store, the database's
// clock is off by as much.
func (s *Store) WithClock(clock func() time.Time) *Store {
	other := *s
	other.clock = clock
	return &other
}

// InTx commits all that work does through tx, or none of it. Inside a transaction it makes a savepoint.
func (s *Store) InTx(ctx context.Context, work func(tx *Store) error) error {
	return s.db.WithContext(ctx).Transaction(func(db *gorm.DB) error {
		tx := *s
		tx.db = db
		return work(&tx)
	})
}

// transaction is for what would do nothing outside InTx, such as a lock that ends with its statement.
func (s *Store) transaction() (*sql.Tx, error) {
	tx, inside := s.db.Statement.ConnPool.(*sql.Tx)
	if !inside {
		return nil, errors.New("that needs a transaction")
	}
	return tx, nil
}
