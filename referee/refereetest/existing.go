package refereetest

import (
	"testing"

	"referee/referee"
)

// On starts a harness on a database that the test has prepared, and adds no project to it.
func On(t testing.TB, databaseURL string, options ...func(*referee.Config)) *Harness {
	t.Helper()
	return (&Harness{databaseURL: databaseURL, EvidenceDir: t.TempDir()}).Beside(t, options...)
}
