package main

import (
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"referee/cmd/referee/shop"
	"referee/docs/examples"
	"referee/models"
)

// example is what an example's file says of itself.
type example struct {
	Title    string          `yaml:"title"`
	Expected expectedVerdict `yaml:"x-expected"`
}

type expectedVerdict struct {
	Route    models.Route   `yaml:"route"`
	Reason   models.Reason  `yaml:"reason"`
	Outcome  models.Outcome `yaml:"outcome"`
	Critical bool           `yaml:"critical"`
}

func readExamples(t *testing.T) []example {
	t.Helper()
	files, err := examples.Findings()
	if err != nil {
		t.Fatal(err)
	}
	all := make([]example, len(files))
	for i, file := range files {
		if err := yaml.Unmarshal(file.Content, &all[i]); err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
	}
	return all
}

// startShop starts a shop and returns the path of its project file.
func startShop(t *testing.T, release shop.Release) string {
	t.Helper()
	s, err := shop.Start(shop.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	if err := s.Deploy(t.Context(), release); err != nil {
		t.Fatal(err)
	}
	project := filepath.Join(t.TempDir(), "project.yaml")
	writeInput(t, project, string(s.ProjectFile()))
	return project
}

func TestLowestPriceReproducesOnTheBuggyShopAndHoldsOnTheFixedOne(t *testing.T) {
	const asWritten = `title: Lowest price leaves the prices out of order
steps:
  - goto /category/garden
  - click [data-testid=sort]
  - select "Lowest price"
condition: prices_on_page are non-decreasing
`
	for release, want := range map[shop.Release]models.Outcome{shop.Buggy: models.OutcomeReproduced, shop.Fixed: models.OutcomeNotReproduced} {
		project := startShop(t, release)
		got := runCheck(t.Context(), asWritten, "-", "--project", project, "--json")
		if verdicts := got.verdicts(t); len(verdicts) != 1 || verdicts[0].Outcome != want {
			t.Errorf("%s shop: want %s, got %s%s", release, want, got.stdout, got.stderr)
		}
	}
}

// The verdicts on the buggy shop are held to x-expected by the test of the demo.
func TestNoBugOfTheExamplesSurvivesTheFix(t *testing.T) {
	project := startShop(t, shop.Fixed)
	got := runCheck(t.Context(), "", "../../docs/examples/findings", "../../docs/examples/history", "--project", project, "--json")

	var standing []string
	verdicts := got.verdicts(t)
	for _, v := range verdicts {
		if v.Reason != models.ReasonNotReproduced {
			standing = append(standing, v.Title+": "+string(v.Reason))
		}
	}
	const want = `The empty cart suggests no products: score
Buy now throws an error: blocked
The shop feels slow: empty`
	if rest := strings.Join(standing, "\n"); rest != want || len(verdicts) < len(readExamples(t)) {
		t.Errorf("of %d verdicts, these did not hold:\n%s\n%s", len(verdicts), rest, got.stderr)
	}
}
