package bundle_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"referee/models"
	"referee/referee/bundle"
)

const writtenProject = `
base_url: https://shop.example
origins: [https://login.shop.example]
weights: {metamorphic: 0.0000001}
surfaces: [{name: pay, match: "*/pay"}, {name: "0.5", match: /cart*, thresholds: {file: 0.9}}]
rules: [{id: vat, observe: {vat: {selector: "form #vat", as: visible}}, condition: vat}]
accounts:
  shopper: {login: [goto /login, 'fill [name=pin] "007"']}
`

func readBack(t rapid.TB, file string) models.Project {
	t.Helper()
	project, err := bundle.ReadProject([]byte(file))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, file)
	}
	return project
}

func TestAWrittenProjectIsReadBack(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"null", "~", "no", "1e3", "0x10", "a #b", "a: b", "- a", "[a]", "*", "a,b", "<<", " a ", "a\nb", "2026-01-01", "a?b", "'", models.Masked})
	rapid.Check(t, func(t *rapid.T) {
		project := readBack(t, writtenProject)
		text := rapid.OneOf(awkward, rapid.String()).Filter(func(text string) bool { return !strings.Contains(text, "\x00") }).Draw(t, "text")
		project.Accounts["shopper"].Login[1].Value = text
		if diff := cmp.Diff(project, readBack(t, bundle.WriteProject(project))); diff != "" {
			t.Fatal(diff)
		}
		if again, err := bundle.WithAccounts(project, bundle.WriteAccounts(project)); err != nil || !cmp.Equal(again, project) {
			t.Fatalf("%v: %s", err, cmp.Diff(project, again))
		}
	})
}

func TestCompareProjects(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*models.Project)
		want   []models.Difference
	}{
		"nothing":        {func(*models.Project) {}, nil},
		"a number":       {func(p *models.Project) { p.Thresholds.File = 0.8 }, []models.Difference{{Field: "thresholds.file", Before: "0.85", After: "0.8"}}},
		"a new list":     {func(p *models.Project) { p.RulesOff = []string{"vat"} }, []models.Difference{{Field: "rules_off", After: "[vat]"}}},
		"within a rule":  {func(p *models.Project) { p.Rules[0].Prior = 0.5 }, []models.Difference{{Field: "rules.vat.prior", Before: "0.7", After: "0.5"}}},
		"the first gone": {func(p *models.Project) { p.Surfaces = p.Surfaces[1:] }, []models.Difference{{Field: "surfaces.pay", Before: "{name: pay, match: '*/pay'}"}}},
		"another order": {
			func(p *models.Project) { p.Surfaces[0], p.Surfaces[1] = p.Surfaces[1], p.Surfaces[0] },
			[]models.Difference{{Field: "surfaces (order)", Before: "pay, 0.5", After: "0.5, pay"}},
		},
	} {
		after := readBack(t, writtenProject)
		test.change(&after)
		if diff := cmp.Diff(test.want, bundle.CompareProjects(readBack(t, writtenProject), after)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
