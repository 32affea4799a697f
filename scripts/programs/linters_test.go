//go:build programs

package programs

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// review runs a linter in a folder, and has Referee score its SARIF against a repository.
func review(t *testing.T, folder, repository string, linter ...string) (output string, exit int) {
	t.Helper()
	lint := exec.Command(linter[0], linter[1:]...)
	lint.Dir, lint.Stderr = folder, t.Output()
	sarif, _ := lint.Output() // It fails when it finds something.
	scoring := exec.Command("../../bin/referee", "review", "-", "--repo", repository, "--json")
	scoring.Stdin = strings.NewReader(string(sarif))
	said, _ := scoring.CombinedOutput()
	return string(said), scoring.ProcessState.ExitCode()
}

func wantAll(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("%q is missing from:\n%s", text, output)
		}
	}
}

func TestRuff(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, folder, "shop/cart.py", "password = 'hunter2'\n\n\ndef find(db, name):   \n    return db.execute(f\"SELECT id FROM carts WHERE name = '{name}'\")\n")
	ruff := []string{program(t, "RUFF"), "check", "--isolated", "--no-cache", "--select", "S,W", "--output-format", "sarif", "."}
	output, exit := review(t, folder, folder, ruff...)
	wantAll(t, output, `"pattern":"sql-concatenation"`, `"pattern":"hardcoded-credentials"`, `"pattern":"minor-style"`, `"path":"shop/cart.py"`)
	if exit != 0 {
		t.Errorf("exit code %d", exit)
	}
	// Its paths are absolute, and so miss in any other checkout.
	if output, exit = review(t, folder, t.TempDir(), ruff...); exit != 2 || !strings.Contains(output, "none of its files is in") {
		t.Errorf("exit code %d: %s", exit, output)
	}
}

func TestESLint(t *testing.T) {
	modules, err := filepath.Abs(nodeModules)
	must(t, err)
	folder := t.TempDir()
	eslint := []string{modules + "/.bin/eslint", "--no-config-lookup", "--rule", "camelcase: 2", "--format", modules + "/@microsoft/eslint-formatter-sarif/sarif.js", "."}
	writeFile(t, folder, "cart.js", "export const cart_total = 1;\n")
	output, exit := review(t, folder, folder, eslint...)
	if wantAll(t, output, `"pattern":"unclear-naming"`, `"path":"cart.js"`); exit != 0 {
		t.Errorf("exit code %d", exit)
	}
	writeFile(t, folder, "broken.js", "const = ;\n")
	output, exit = review(t, folder, folder, eslint...)
	if wantAll(t, output, "ESLint did not finish", "broken.js: Parsing error", `"pattern":"unclear-naming"`); exit != 2 {
		t.Errorf("exit code %d", exit)
	}
}
