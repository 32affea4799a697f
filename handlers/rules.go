package handlers

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/referee/score"
	"referee/views"
)

// trendDecisions is how many of a rule's last decisions its trend shows.
const trendDecisions = 20

// Rules shows every rule with its record, and what it needs next.
func (p *Pages) Rules(c echo.Context) error {
	ctx, slug := contextOf(c), c.Param("slug")
	current, err := p.store.Project(ctx, slug)
	if err != nil {
		return err
	}
	standings, err := p.service.Rules(ctx, slug)
	if err != nil {
		return err
	}
	findings, err := p.store.FindingsByRule(ctx, slug)
	if err != nil {
		return err
	}
	rows := make([]views.RuleRow, len(standings))
	for i, standing := range standings {
		rows[i] = views.RuleRow{RuleStanding: standing, Own: ownRule(current.Project, standing.ID) >= 0, Findings: findings[standing.ID]}
		if standing.Decided() == 0 {
			continue
		}
		last, err := p.store.LastChoices(ctx, slug, standing.Rule, trendDecisions)
		if err != nil {
			return err
		}
		rows[i].Trend = score.Trend(standing.Record, standing.Prior, last)
	}
	slices.SortStableFunc(rows, func(a, b views.RuleRow) int { return cmp.Compare(b.Decided(), a.Decided()) })
	shell, err := p.shell(c, slug)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.Rules(shell, current.Project, rows))
}

// SwitchRule switches a rule off, or on again.
func (p *Pages) SwitchRule(c echo.Context) error {
	slug, id, off := c.Param("slug"), c.FormValue("rule"), c.FormValue("off") != ""
	if id == "" {
		return models.Errorf(models.ErrInvalid, "the form names no rule; go back and send it again")
	}
	_, err := p.service.ChangeProject(contextOf(c), slug, userOf(c).Name, func(project *models.Project) {
		if !off {
			project.RulesOff = without(project.RulesOff, id)
		} else if !project.SwitchedOff(id) {
			project.RulesOff = append(project.RulesOff, id)
		}
	})
	if err != nil {
		return err
	}
	notice := views.Notice{Tone: views.ToneGood, Title: "Switched on.", Text: "The findings of " + id + " are judged again."}
	if off {
		notice = views.Notice{Tone: views.ToneGood, Title: "Switched off.", Text: "The findings of " + id + " are rejected, those that are waiting too."}
	}
	return redirectWith(c, views.ProjectURL(slug, "rules"), notice)
}

// ownRule returns the place of a rule among the project's own, or -1.
func ownRule(project models.Project, id string) int {
	return slices.IndexFunc(project.Rules, func(rule models.Rule) bool { return rule.ID == id })
}

func without(ids []string, id string) []string {
	return slices.DeleteFunc(ids, func(other string) bool { return other == id })
}
