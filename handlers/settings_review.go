package handlers

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// ReviewSettings shows how the project scores code-review findings.
func (p *Pages) ReviewSettings(c echo.Context) error { return p.showSettings(c, reviewTab()) }

// SaveReview changes the threshold, bases and factors of code-review findings.
func (p *Pages) SaveReview(c echo.Context) error { return p.saveSettings(c, reviewTab()) }

func reviewTab() settingsTab {
	return settingsTab{path: "settings/review", fill: fillReview, read: readReview, view: views.ReviewSettings}
}

func fillReview(project models.Project) url.Values {
	values := url.Values{"review.threshold": {optionalText(project.Review.Threshold)}}
	for name, base := range project.Review.Bases {
		values.Set("review.bases."+name, numberText(base))
	}
	for name, value := range project.Review.Factors {
		values.Set("review.factors."+name, numberText(value))
	}
	return values
}

func readReview(form *views.Form, project *models.Project) {
	changed := models.Review{Threshold: optionalNumberIn(form, "review.threshold"), Bases: map[string]float64{}, Factors: map[string]float64{}}
	for _, pattern := range changed.Patterns() {
		if base := optionalNumberIn(form, "review.bases."+pattern.Name); base != nil {
			changed.Bases[pattern.Name] = *base
		}
	}
	for _, factor := range changed.AllFactors() {
		if value := optionalNumberIn(form, "review.factors."+factor.Name); value != nil {
			changed.Factors[factor.Name] = *value
		}
	}
	project.Review = changed
}
