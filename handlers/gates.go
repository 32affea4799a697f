package handlers

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

func (p *Pages) findingGates(ctx context.Context, finding models.Finding) (gates views.FindingGates, err error) {
	if gates.Group, err = p.store.Group(ctx, finding.ID); err != nil {
		return gates, err
	}
	if gates.Contradictions, err = p.store.Contradictions(ctx, finding.ID); err != nil {
		return gates, err
	}
	if !finding.Check.Site().IsDefault() {
		if gates.InDefault, err = p.store.SameBugInDefault(ctx, finding.ID); err != nil {
			return gates, err
		}
	}
	gates.Memories, err = p.store.MemoriesAbout(ctx, finding)
	return gates, err
}

// Merge has a finding join another, which a person names by its number or its address.
func (p *Pages) Merge(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	named, _, _ := strings.Cut(strings.TrimSpace(c.FormValue("into")), "?")
	into, err := models.ParseFindingID(named[strings.LastIndexAny(named, "/#")+1:])
	if err != nil {
		return p.refuseChange(c, &models.Error{Kind: models.ErrInvalid, Message: "the findings were not merged", Faults: []models.Fault{
			{Field: "into", Message: "give the number of the other finding, or paste its address"},
		}})
	}
	lead, err := p.service.Merge(contextOf(c), id, into, userOf(c).Name)
	if err != nil {
		return p.refuseChange(c, err)
	}
	return redirectWith(c, views.FindingURL(lead.ID), views.Notice{
		Tone: views.ToneGood, Title: "Merged.", Text: fmt.Sprintf("Finding %d has joined this one.", id),
	})
}

// Split takes a finding out of the one that it has joined.
func (p *Pages) Split(c echo.Context) error {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return err
	}
	if _, err := p.service.Split(contextOf(c), id, userOf(c).Name); err != nil {
		return err
	}
	return redirectWith(c, views.FindingURL(id), views.Notice{
		Tone: views.ToneGood, Title: "Split off.", Text: "This finding is judged by itself, and the referee will not merge it again.",
	})
}

// Memory lists what a project has learnt to reject.
func (p *Pages) Memory(c echo.Context) error {
	shell, err := p.shell(c, c.Param("slug"))
	if err != nil {
		return err
	}
	memories, err := p.store.Memories(contextOf(c), shell.Project.Slug, c.QueryParam("cursor"))
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.MemoryPage(shell, memories, c.QueryParam("cursor")))
}

// Forget ends an entry of a project's memory.
func (p *Pages) Forget(c echo.Context) error {
	entry, err := models.ParseMemoryID(c.Param("entry"))
	if err != nil {
		return err
	}
	if err := p.service.Forget(contextOf(c), c.Param("slug"), entry, userOf(c).Name); err != nil {
		return err
	}
	return redirectWith(c, views.ProjectURL(c.Param("slug"), "memory"), views.Notice{
		Tone: views.ToneGood, Title: "Forgotten.", Text: "The findings that it kept rejected are judged afresh.",
	})
}
