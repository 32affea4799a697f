package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"referee/models"
	"referee/views"
)

// Findings lists a project's findings in a state.
func (p *Pages) Findings(state models.State) echo.HandlerFunc {
	return func(c echo.Context) error {
		shell, err := p.shell(c, c.Param("slug"))
		if err != nil {
			return err
		}
		query := models.FindingQuery{Project: shell.Project.Slug, State: state, Cursor: c.QueryParam("cursor")}
		rows, err := p.store.FindingRows(contextOf(c), query)
		if err != nil {
			return err
		}
		list := views.FindingList{State: state, Findings: rows.Items, Cursor: query.Cursor, Next: rows.Next}
		return render(c, http.StatusOK, views.FindingListPage(shell, list))
	}
}

// Finding shows one finding.
func (p *Pages) Finding(c echo.Context) error {
	shell, detail, err := p.findingPage(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.FindingPage(shell, detail))
}

func (p *Pages) findingPage(c echo.Context) (shell views.Shell, detail views.FindingDetail, err error) {
	id, err := models.ParseFindingID(c.Param("id"))
	if err != nil {
		return shell, detail, err
	}
	if detail, err = p.findingDetail(contextOf(c), id); err != nil {
		return shell, detail, err
	}
	shell, err = p.shell(c, detail.Project)
	shell.URL = views.FindingURL(id)
	return shell, detail, err
}

func (p *Pages) findingDetail(ctx context.Context, id int64) (detail views.FindingDetail, err error) {
	if detail.Finding, err = p.store.Finding(ctx, id); err != nil {
		return detail, err
	}
	if detail.Ticket != nil {
		if detail.Markdown, err = p.service.TicketMarkdown(ctx, id); err != nil {
			return detail, err
		}
		project, err := p.store.Project(ctx, detail.Project)
		if err != nil {
			return detail, err
		}
		detail.HasJira = project.Project.Jira.URL != ""
	}
	if detail.Decision != nil {
		queue, err := p.store.FindingRows(ctx, models.FindingQuery{Project: detail.Project, State: models.StateQueued, Limit: 1})
		if err != nil {
			return detail, err
		}
		if len(queue.Items) > 0 {
			detail.Next = queue.Items[0].ID
		}
	}
	return detail, nil
}
