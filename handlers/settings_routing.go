package handlers

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/score"
	"referee/views"
)

// Settings shows what turns a score into a route.
func (p *Pages) Settings(c echo.Context) error { return p.showSettings(c, routingTab()) }

// SaveRouting previews a change of thresholds, weights or surfaces, and then saves it.
func (p *Pages) SaveRouting(c echo.Context) error {
	return p.previewSettings(c, routingTab(), views.RoutingSettings)
}

func routingTab() settingsTab {
	return settingsTab{path: "settings", fill: fillRouting, read: readRouting, view: withoutPreview(views.RoutingSettings)}
}

func fillRouting(project models.Project) url.Values {
	values := url.Values{
		"thresholds.queue": {numberText(project.Thresholds.Queue)},
		"thresholds.file":  {numberText(project.Thresholds.File)},
		"replays.max":      {strconv.Itoa(project.Replays.Max)},
		"auto_file":        {tickText(project.AutoFile)},
		"backing":          {tickText(project.Backs())},
		"max_per_day":      {strconv.Itoa(project.MaxPerDay)},
	}
	if limit := project.Replays.Concurrent; limit > 0 {
		values.Set("replays.concurrent", strconv.Itoa(limit))
	}
	for _, oracle := range models.Oracles() {
		values.Set("weights."+string(oracle), numberText(score.Weight(project, oracle)))
	}
	for i, surface := range project.Surfaces {
		row := rowPrefix("surfaces", i+1)
		values.Set(row+"name", surface.Name)
		values.Set(row+"match", surface.Match)
		values.Set(row+"critical", tickText(surface.Critical))
		values.Set(row+"thresholds.queue", optionalText(surface.Thresholds.Queue))
		values.Set(row+"thresholds.file", optionalText(surface.Thresholds.File))
	}
	return values
}

func readRouting(form *views.Form, project *models.Project) {
	project.Thresholds = models.Thresholds{Queue: numberIn(form, "thresholds.queue"), File: numberIn(form, "thresholds.file")}
	project.Replays = models.Replays{Max: wholeIn(form, "replays.max")}
	if strings.TrimSpace(form.Values.Get("replays.concurrent")) != "" {
		project.Replays.Concurrent = wholeIn(form, "replays.concurrent")
	}
	project.AutoFile = form.Values.Get("auto_file") != ""
	project.Backing = new(form.Values.Get("backing") != "")
	project.MaxPerDay = wholeIn(form, "max_per_day")

	weights := map[models.Oracle]float64{}
	for _, oracle := range models.Oracles() {
		_, wasSet := project.Weights[oracle]
		// A weight that was never set stays out of the file while it is the default.
		if weight := optionalNumberIn(form, "weights."+string(oracle)); weight != nil && (wasSet || *weight != score.Weight(*project, oracle)) {
			weights[oracle] = *weight
		}
	}
	project.Weights = weights

	project.Surfaces = nil
	for _, row := range filledRows(form, "surfaces", "name", "match", "critical", "thresholds.queue", "thresholds.file") {
		project.Surfaces = append(project.Surfaces, models.Surface{
			Name: form.Values.Get(row + "name"), Match: form.Values.Get(row + "match"), Critical: form.Values.Get(row+"critical") != "",
			Thresholds: models.SurfaceThresholds{Queue: optionalNumberIn(form, row+"thresholds.queue"), File: optionalNumberIn(form, row+"thresholds.file")},
		})
	}
}
