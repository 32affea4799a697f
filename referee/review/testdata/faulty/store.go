// Package faulty has faults on purpose, for a real linter to find.
package faulty

import (
	"database/sql"
	"fmt"
	"math/rand"
)

const password = "f62e5bcda4fae4f82370da0c6f20697b8f8447ef"

// Find looks a user up by name.
func Find(db *sql.DB, name string) (*sql.Rows, error) {
	query := fmt.Sprintf("SELECT id FROM users WHERE name = '%s'", name)
	rows, err := db.Query(query, password)
	return rows, err
}

// Token makes a token that nobody will recieve.
func Token() int { return rand.Int() }
