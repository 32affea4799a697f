package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strings"
)

// plain makes text fit for a text column, which takes neither NUL nor invalid UTF-8.
func plain(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

// brief is plain for a column that lists show and indexes hold, whose whole text is in a document.
func brief(text string) string { return fmt.Sprintf("%.500s", plain(text)) }

// document keeps a value in a json column. NULL reads as the zero value.
type document[T any] struct{ value T }

func (document[T]) GormDataType() string { return "json" }

func (d document[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(d.value)
	return plain(string(data)), err
}

func (d *document[T]) Scan(column any) error {
	*d = document[T]{}
	switch data := column.(type) {
	case nil:
		return nil
	case []byte:
		return json.Unmarshal(data, &d.value)
	case string:
		return json.Unmarshal([]byte(data), &d.value)
	default:
		return fmt.Errorf("a json column holds a %T", column)
	}
}

// lockName waits for a lock on something that may have no row yet, and holds it until the transaction ends.
func (s *Store) lockName(ctx context.Context, parts ...string) error {
	if _, err := s.transaction(); err != nil {
		return fmt.Errorf("locking a %s: %w", parts[0], err)
	}
	name := plain(strings.Join(parts, "\n"))
	if err := s.db.WithContext(ctx).Exec("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", name).Error; err != nil {
		return fmt.Errorf("locking a %s: %w", parts[0], err)
	}
	return nil
}

// modelsOf turns rows into their records. The result is never nil, so that it is a list in JSON.
func modelsOf[Row interface{ model() Model }, Model any](rows []Row) []Model {
	records := make([]Model, len(rows))
	for i, row := range rows {
		records[i] = row.model()
	}
	return records
}
