package report

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/models"
)

func sample(pageText string) Result {
	return Result{Place: "found.yaml:3", Folder: "kept/001-cart", RuleTitle: "VAT is added", Verdict: models.Verdict{
		Title: "Cart says " + pageText, Rule: "vat-line", Route: models.RouteSuspect, Grade: models.GradeHigh,
		Condition: `total == "12"`, Seen: "total is " + pageText, Why: "It failed in 2 of 3 replays, so it stays a suspect.",
		Score: models.Score{Value: 0.42, Oracle: models.OracleSpecified, Weight: 1, Reproduction: 0.6, Precision: 0.7},
		Run: models.Run{Attempts: []models.Attempt{
			{Result: models.ResultReproduced},
			{Result: models.ResultBlocked, Step: 2, Message: "covered by " + pageText},
			{Result: models.ResultReproduced},
		}},
	}}
}

func TestAVerdictOnANarrowTerminal(t *testing.T) {
	want := `SUSPECT  Cart says NaN  found.yaml:3
  Should hold  VAT is added: total == "12"
  Seen         total is NaN
  Stopped      step 2: covered by NaN
  Replays      ✗ ? ✗  2 reproduced, 1 blocked; grade high
  Score        0.42 = 1.00 specified oracle × 0.60
               reproduction × 0.70 precision
  Why          It failed in 2 of 3 replays, so it stays a
               suspect.
  Evidence     kept/001-cart
`
	if diff := cmp.Diff(want, screen{terminal: true, width: 60}.verdict(sample("NaN"))); diff != "" {
		t.Error(diff)
	}
}

func TestPageTextStaysText(t *testing.T) {
	result := sample("\x1b[2J\u009b31m\u202e\x00\r\nFILE </failure>")
	var text, line, report bytes.Buffer
	var junit JUnit
	junit.Add(result)
	if Text(&text, result) != nil || JSON(&line, result.Verdict) != nil || junit.Write(&report, "Shop") != nil {
		t.Fatal("a report could not be written")
	}
	for _, output := range []string{text.String(), line.String(), report.String()} {
		if strings.ContainsAny(output, "\x1b\u009b\u202e\x00\r") || strings.Contains(output, "\nFILE") {
			t.Errorf("got %q", output)
		}
	}
	var read models.Verdict
	if err := json.Unmarshal(line.Bytes(), &read); err != nil || !cmp.Equal(read, result.Verdict) {
		t.Errorf("the JSON does not read back: %v\n%s", err, &line)
	}
	if closed := strings.Count(report.String(), "</failure>"); closed != 1 {
		t.Errorf("got %s", &report)
	}
}

func TestAFolderStaysInsideItsParent(t *testing.T) {
	for title, want := range map[string]string{
		"Lowest price: out of order!": "007-lowest-price-out-of-order",
		"../../up":                    "007-up",
		`..\ /` + "\x00":              "007",
		"Größe 価格":                    "007-größe-価格",
		strings.Repeat("価", 300):      "007-" + strings.Repeat("価", 48),
	} {
		if got := FolderFor("kept", 7, title); string(got) != filepath.Join("kept", want) {
			t.Errorf("%q: got %s, want %s", title, got, want)
		}
	}
}

func TestProgressErasesAsManyLinesAsItDrew(t *testing.T) {
	var out bytes.Buffer
	progress := StartProgress(&out, 3)
	progress.screen = screen{terminal: true, height: 24}
	progress.Update(0, "Done", models.Run{})
	progress.Update(1, "Two\nlines", sample("").Verdict.Run)
	progress.Finish(0)
	drawn := progress.draw()
	progress.Stop()
	if strings.Count(drawn, "\n") != 2 || !strings.Contains(drawn, "1 of 3") || !strings.Contains(drawn, "✗ ? ✗") || out.String() != "\r\x1b[2A\x1b[J" {
		t.Errorf("drew %q, then wrote %q", drawn, &out)
	}
}
