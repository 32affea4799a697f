package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"referee/cmd/referee/internal/cli"
	"referee/models/storetest"
)

func TestOnlyProcessesWithTheServersKeyAndEvidenceStart(t *testing.T) {
	database, data, other := storetest.URL(t), t.TempDir(), t.TempDir()
	refused := func(code int, want, unwanted string, args ...string) {
		t.Helper()
		got := runCommand(t, "", args...)
		if got.code != code || !strings.Contains(got.stderr, want) || unwanted != "" && strings.Contains(got.stderr, unwanted) {
			t.Errorf("%v gave %+v, want exit code %d and %q", args, got, code, want)
		}
	}
	worker := func(data string) []string { return []string{"worker", "--database-url", database, "--data", data} }
	server := []string{"--workers", "0", "--database-url", database, "--data"}
	refused(cli.ExitBadInput, "--database-url", "", "worker", "--data", data)
	refused(cli.ExitBadInput, "--workers", "", append(worker(data), "--workers", "0")...)
	refused(cli.ExitBadInput, "--evidence-url", "", append(worker(data), "--s3-region", "eu")...)
	refused(cli.ExitFailed, "start `referee serve` first", "", worker(data)...)

	startServe(t, append(server, data)...)
	refused(cli.ExitFailed, "REFEREE_SECRET_KEY", "", worker(other)...)
	key, err := os.ReadFile(filepath.Join(data, "key"))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("REFEREE_SECRET_KEY", string(key))
	refused(cli.ExitFailed, "the evidence store is not", "REFEREE_SECRET_KEY", worker(other)...)
	refused(cli.ExitFailed, "--adopt", "", append([]string{"serve", "--listen", "127.0.0.1:0"}, append(server, other)...)...)

	startServe(t, append(server, data)...)
	startServe(t, append(server, other, "--adopt")...)
	refused(cli.ExitFailed, "the evidence store is not", "", worker(data)...)
}
