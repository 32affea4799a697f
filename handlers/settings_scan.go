package handlers

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// ScanSettings shows the bounds of the project's scans.
func (p *Pages) ScanSettings(c echo.Context) error { return p.showSettings(c, scanTab()) }

// SaveScan changes the bounds of the project's scans.
func (p *Pages) SaveScan(c echo.Context) error { return p.saveSettings(c, scanTab()) }

func scanTab() settingsTab {
	return settingsTab{
		path: "settings/scan", fill: fillScan, read: readScan, view: views.ScanSettings,
		fieldOf: func(values url.Values, path string) string { return namedRowField(values, "scan.observe", path) },
	}
}

func fillScan(project models.Project) url.Values {
	unlessZero := func(number float64) []string {
		if number == 0 {
			return []string{""}
		}
		return []string{numberText(number)}
	}
	scan := project.Scan
	values := url.Values{
		"scan.start":           {strings.Join(scan.Start, "\n")},
		"scan.exclude":         {strings.Join(scan.Exclude, "\n")},
		"scan.skip_rules":      {strings.Join(scan.SkipRules, "\n")},
		"scan.pages":           unlessZero(float64(scan.Pages)),
		"scan.depth":           {optionalText(scan.Depth)},
		"scan.rate":            unlessZero(scan.Rate),
		"scan.account":         {scan.Account},
		"scan.sort.selector":   {scan.Sort.Selector},
		"scan.sort.ascending":  {scan.Sort.Ascending},
		"scan.sort.descending": {scan.Sort.Descending},
		"scan.act":             {tickText(scan.Act)},
		"scan.actions":         unlessZero(float64(scan.Actions)),
		"scan.seed":            unlessZero(float64(scan.Seed)),
		"scan.every_hours":     unlessZero(float64(scan.EveryHours)),
		"scan.on_deploy":       {tickText(scan.OnDeploy)},
	}
	fillObservations(values, "scan.observe", scan.Observe)
	return values
}

func readScan(form *views.Form, project *models.Project) {
	text := func(name string) string { return strings.TrimSpace(form.Values.Get(name)) }
	// In the project zero stands for the default, so a typed zero would pass unseen.
	aboveZero := func(name string, number float64) {
		if text(name) != "" && number == 0 && len(form.Faults) == 0 {
			form.Faults = append(form.Faults, models.Fault{Field: name, Message: "must be above 0; leave it empty for the default"})
		}
	}
	scan := &project.Scan
	scan.Start, scan.Exclude, scan.SkipRules = linesIn(form, "scan.start"), linesIn(form, "scan.exclude"), linesIn(form, "scan.skip_rules")
	scan.Pages = *cmp.Or(optionalWholeIn(form, "scan.pages"), new(0))
	scan.Depth = optionalWholeIn(form, "scan.depth")
	scan.Rate = *cmp.Or(optionalNumberIn(form, "scan.rate"), new(0.0))
	scan.Account = text("scan.account")
	scan.Observe = observationsIn(form, "scan.observe")
	scan.Sort = models.SortControl{Selector: text("scan.sort.selector"), Ascending: text("scan.sort.ascending"), Descending: text("scan.sort.descending")}
	scan.Act = text("scan.act") != ""
	scan.Actions = *cmp.Or(optionalWholeIn(form, "scan.actions"), new(0))
	scan.Seed = *cmp.Or(optionalWholeIn(form, "scan.seed"), new(0))
	scan.EveryHours = *cmp.Or(optionalWholeIn(form, "scan.every_hours"), new(0))
	scan.OnDeploy = text("scan.on_deploy") != ""
	aboveZero("scan.pages", float64(scan.Pages))
	aboveZero("scan.actions", float64(scan.Actions))
	aboveZero("scan.rate", scan.Rate)
}
