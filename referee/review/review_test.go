package review_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"referee/models"
	"referee/referee/review"
)

func judge(t *testing.T, repository *review.Repository, input string) []models.CodeVerdict {
	t.Helper()
	entries, err := review.Read([]byte(input))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.Err != nil {
			t.Fatal(entry.Err)
		}
	}
	return review.Judge(entries, models.Review{}, repository)
}

func open(t *testing.T, folder string) *review.Repository {
	t.Helper()
	repository, err := review.OpenRepository(folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repository.Close() })
	return repository
}

func write(t *testing.T, folder, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestMisspeltNamesAreRefusedAndSpareTheRest(t *testing.T) {
	entries, err := review.Read([]byte(`[{title: a, path: a.go, pattern: sql-concatination, factors: [theoretic]}, {title: b, path: b.go, confidence: 0.99}]`))
	if err != nil || len(entries) != 2 || entries[1].Err != nil {
		t.Fatal(entries, err)
	}
	if said := fmt.Sprint(entries[0].Err); !strings.Contains(said, "did you mean sql-concatenation?") || !strings.Contains(said, "did you mean theoretical?") {
		t.Errorf("it said %s", said)
	}
	if got := review.Judge(entries, models.Review{}, nil); len(got) != 1 || got[0].Score != 0.5 {
		t.Errorf("got %+v", got)
	}
}

func TestTheCodeMustBeInTheRepository(t *testing.T) {
	outside := t.TempDir()
	folder := filepath.Join(outside, "repository")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, outside, "other.go", "x\n")
	write(t, folder, "a.go", strings.Repeat("\r\n", 9)+"\tdb.Query(\"a\" +\r\n\t\tname)\r\n"+strings.Repeat("\r\n", 9))
	if err := os.Symlink("../other.go", filepath.Join(folder, "link.go")); err != nil {
		t.Fatal(err)
	}
	const snippet = `, snippet: 'db.Query("a"+name)'`
	for finding, want := range map[string]string{
		"path: a.go, line: 10" + snippet:            "a.go:10",
		"path: ./a.go, line: 5" + snippet:           "a.go:10",
		"path: a.go, line: 16" + snippet:            "a.go:10",
		"path: '" + folder + "/a.go', line: 20":     "a.go:20",
		"path: a.go":                                "a.go",
		"path: a.go, line: 4" + snippet:             "more than 5 lines from line 4",
		"path: a.go, line: 17" + snippet:            "more than 5 lines from line 17",
		"path: a.go, line: 10, snippet: made up":    "nowhere in a.go",
		"path: a.go, line: 21":                      "has 20 lines",
		"path: b.go, line: 1":                       "no file b.go",
		"path: ., line: 1":                          "no file .",
		"path: ../other.go, line: 1":                "no file",
		"path: link.go, line: 1":                    "no file",
		"path: '" + outside + "/other.go', line: 1": "no file",
	} {
		got := judge(t, open(t, folder), "{title: t, "+finding+"}")[0]
		if found := got.Reported && got.Place() == want; !found && (got.Reason != models.ReasonNotFound || !strings.Contains(got.Why, want) || strings.HasPrefix(want, "a.go")) {
			t.Errorf("%s is at %s, with %s: %s", finding, got.Place(), got.Reason, got.Why)
		}
	}
}

func TestOneFindingFromSeveralSources(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "a.go", "one\ntwo\nthree\n")
	got := judge(t, open(t, folder), `
- {title: A, path: a.go, line: 2, pattern: select-star, source: x, snippet: made up}
- {title: B, path: a.go, line: 2, pattern: select-star, source: y, factors: [sensitive-context]}
- {title: C, path: ./a.go, line: 1, pattern: select-star, source: z, snippet: two, factors: [owasp-top-10]}
- {title: D, path: a.go, line: 2, pattern: missing-index, source: y}
- {title: E, path: a.go, line: 2}
- {title: F, path: a.go, line: 2}`)
	var said []string
	for _, v := range got {
		said = append(said, fmt.Sprint(v.Title, v.Sources, v.Score, v.Reported))
	}
	if want := "A[x] 0.7 false; C[y z] 0.85 true; D[y] 0.6 true; E[] 0.5 true; F[] 0.5 true"; strings.Join(said, "; ") != want {
		t.Errorf("got %s", strings.Join(said, "; "))
	}
}

func TestOnlyChangedLinesCount(t *testing.T) {
	folder := t.TempDir()
	git := func(args ...string) {
		command := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@shop.example", "-c", "commit.gpgsign=false"}, args...)...)
		command.Dir = folder
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
	}
	git("init", "-b", "base")
	git("config", "diff.noprefix", "true")
	write(t, folder, "my größe.go", "1\n2\n3\n4\n")
	write(t, folder, "theirs.go", "1\n")
	git("add", ".")
	git("commit", "-m", "first")
	git("branch", "work")
	write(t, folder, "theirs.go", "changed on the base since\n")
	git("commit", "-am", "second")
	git("switch", "work")
	write(t, folder, "my größe.go", "1\n++ b/theirs.go\n3\nfour\n")
	git("commit", "-am", "third")
	write(t, folder, "new.go", "1\n")

	repository := open(t, folder)
	if err := repository.KeepToChanges(t.Context(), "--no-such-base"); models.KindOf(err) != models.ErrInvalid {
		t.Errorf("a base that does not exist gave %v", err)
	}
	if err := repository.KeepToChanges(t.Context(), "base"); err != nil {
		t.Fatal(err)
	}
	for place, want := range map[string]bool{
		"my größe.go, line: 2": true, "my größe.go, line: 3": false, "my größe.go, line: 4": true, "my größe.go": true,
		"theirs.go, line: 1": false, "theirs.go": false, "new.go, line: 1": true,
	} {
		if got := judge(t, repository, "{title: t, path: "+place+"}")[0]; got.Reported != want || want == (got.Reason == models.ReasonNotInDiff) {
			t.Errorf("%s gave %s: %s", place, got.Reason, got.Why)
		}
	}
}
