package convert

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/bundle"
	"referee/referee/internal/playwright/recording"
)

// Pack returns a folder of Playwright's as the one file that Import.Playwright takes.
func Pack(folder fs.FS) ([]byte, error) { return recording.Pack(folder) }

// Playwright makes a bundle of a trace, of the saved session of Playwright MCP, or of a script. Its error lists every
// fault, and comes with the warnings. None of the three ever holds a password that was typed.
func (i Import) Playwright(file []byte) (Imported, error) {
	recorded, err := i.read(file)
	if err != nil {
		return Imported{}, err
	}
	p := &playwrightImport{Import: i, recorded: recorded}
	p.notePasswords()
	written, err := p.bundle()
	if refusal, known := errors.AsType[*models.Error](err); known {
		for at := range refusal.Faults {
			refusal.Faults[at].Message = p.masked(refusal.Faults[at].Message)
		}
	}
	return Imported{Bundle: written, Warnings: p.warnings()}, err
}

func (i Import) read(file []byte) (recording.Recording, error) {
	if recording.IsTrace(file) {
		return recording.ReadTrace(file, cmp.Or(i.Project.TestID, models.DefaultTestID))
	}
	text, err := bundle.Text(file)
	if err != nil {
		return recording.Recording{}, err
	}
	return recording.ReadText(text)
}

type playwrightImport struct {
	Import
	recorded recording.Recording
	faults   []models.Fault
}

func (p *playwrightImport) warn(format string, args ...any) {
	p.recorded.Warnings = append(p.recorded.Warnings, fmt.Sprintf(format, args...))
}

func (p *playwrightImport) refuse(field, format string, args ...any) {
	p.faults = append(p.faults, models.Fault{Field: field, Message: fmt.Sprintf(format, args...)})
}

func (p *playwrightImport) warnings() (masked []string) {
	for _, warning := range p.recorded.Warnings {
		masked = append(masked, p.masked(warning))
	}
	return masked
}

func (p *playwrightImport) bundle() ([]byte, error) {
	b := models.Bundle{Rule: p.Rule, Condition: p.Condition, Setup: p.recorded.Setup}
	b.Setup.Account = p.Account
	b.Observe, p.faults = p.observations()
	site := p.site()
	steps, claims := p.recorded.Steps, p.recorded.Claims
	if p.Rule != "" || p.Condition != "" {
		steps, claims = p.besideOwnCheck(), nil
	} else {
		p.requireClaims()
	}
	steps = p.fromAPage(p.withoutLogin(steps), claims)
	for _, step := range steps {
		b.Steps = append(b.Steps, p.onPaths(step.Step, site))
	}
	var names []string
	for i, claim := range claims {
		names = append(names, fmt.Sprint("expect", i+1))
		b.Observe[names[i]] = p.onPaths(claim.Step, site).Expectation()
	}
	b.Condition = cmp.Or(b.Condition, models.ExpectsHold(names...))
	claim := models.Check{Rule: models.Rule{Condition: b.Condition}, Observe: b.Observe}.Claim()
	b.Title = cmp.Or(strings.TrimSpace(p.Title), p.recorded.Title, fmt.Sprintf("%.120s fails", cmp.Or(p.Rule, claim)))
	p.refusePasswordsIn(b)
	if len(p.faults) > 0 {
		return nil, &models.Error{Kind: models.ErrInvalid, Message: recording.NotImported, Faults: p.faults}
	}
	// Whoever reviews the finding has to know what is missing from it.
	b.Description = strings.Join(slices.Concat([]string{"Imported from " + p.recorded.Kind + "."}, p.warnings()), "\n")
	project := p.Project
	// A script of paths names no site, and fits any.
	project.BaseURL = cmp.Or(project.BaseURL, site, "https://site.invalid")
	if len(p.Project.Accounts) == 0 && p.Project.BaseURL == "" && p.Account != "" {
		// With no project at hand, the name is checked when the bundle is replayed.
		project.Accounts = map[string]models.Account{p.Account: {}}
	}
	written, err := write(b, project, recording.NotImported)
	if err != nil {
		return nil, err
	}
	return written, nil
}

// requireClaims is for a recording that is judged by its own expect, which speaks only of the page that it was made on.
func (p *playwrightImport) requireClaims() {
	if len(p.recorded.Claims) == 0 {
		p.refuse("rule", "%s, so say what should hold: give a rule (--rule) or a condition (--condition)", p.recorded.NoClaim)
	}
	for _, lost := range p.recorded.Lost {
		p.refuse("steps", "%s. Without it the replay would see another page than the test; to leave it out all the same, give a rule or a condition", lost)
	}
}

// besideOwnCheck returns the steps for a rule or a condition of the person's own.
func (p *playwrightImport) besideOwnCheck() []recording.Step {
	for _, lost := range p.recorded.Lost {
		p.warn("%s. It is left out, so the replay may see another page.", lost)
	}
	if !p.recorded.ClaimFailed {
		return slices.Concat(p.recorded.Steps, p.recorded.Claims)
	}
	for _, claim := range p.recorded.Claims {
		p.warn("%s is left out, since another check is given in its place.", claim)
	}
	return p.recorded.Steps
}

// site is the origin that was recorded, if the recording names one.
func (p *playwrightImport) site() string {
	for _, step := range slices.Concat(p.recorded.Steps, p.recorded.Claims) {
		if origin := cmp.Or(models.Origin(p.absolute(step.URL)), models.Origin(step.At)); origin != "" {
			return origin
		}
	}
	return ""
}

func (p *playwrightImport) absolute(address string) string {
	base, err := url.Parse(p.recorded.BaseURL)
	if err != nil || address == "" || base.Host == "" {
		return address
	}
	resolved, err := base.Parse(address)
	if err != nil {
		return address
	}
	return resolved.String()
}

func (p *playwrightImport) onPaths(step models.Step, site string) models.Step {
	step.URL = pathOn(site, p.absolute(step.URL))
	if site == "" || !strings.Contains(step.Matcher, "toHaveURL(") {
		return step
	}
	step.Matcher = strings.NewReplacer("('"+site+"/", "('/", "('"+site+"'", "('/'").Replace(step.Matcher)
	if _, host, _ := strings.Cut(site, "://"); strings.Contains(strings.ReplaceAll(step.Matcher, `\`, ""), host) {
		p.warn("%s names the host that was recorded, and fails on any other.", step)
	}
	return step
}

// fromAPage has the steps begin by opening the page that the first was done on.
func (p *playwrightImport) fromAPage(steps, claims []recording.Step) []recording.Step {
	all := slices.Concat(steps, claims)
	first := slices.IndexFunc(all, func(step recording.Step) bool {
		return step.Action == models.ActionGoto || models.Origin(step.At) != ""
	})
	if first < 0 || all[first].Action == models.ActionGoto && first == 0 {
		return steps
	}
	acts := func(step recording.Step) bool { return step.Action.Spec().Effect == models.EffectInput }
	if all[first].Action == models.ActionGoto && models.Origin(all[first].At) == "" || slices.ContainsFunc(all[:first], acts) {
		return steps
	}
	return slices.Insert(slices.Clone(steps), 0, recording.Step{Step: models.Step{Action: models.ActionGoto, URL: all[first].At}})
}
