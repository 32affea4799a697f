package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"referee/models"
)

// exportPage is how many findings an export holds in memory at once.
const exportPage = 200

// exportFormat is a way of writing findings: its head once, then each page of them.
type exportFormat struct {
	contentType string
	head        string
	write       func(io.Writer, []models.Finding) error
}

// Export streams the findings that a list would show, with their scores and decisions, as JSON Lines or CSV.
func (a *API) Export(c echo.Context) error {
	ctx, name := c.Request().Context(), cmp.Or(c.QueryParam("format"), "jsonl")
	format, known := map[string]exportFormat{
		"jsonl": {contentType: "application/x-ndjson", write: writeJSONLines},
		"csv":   {contentType: "text/csv; charset=utf-8", head: csvHead(), write: writeCSV},
	}[name]
	if !known {
		return badField("format", "%.40q is no format; use jsonl or csv", name)
	}
	query, err := parseFindingQuery(c)
	if err != nil {
		return err
	}
	if _, err := a.store.Project(ctx, query.Project); err != nil {
		return err
	}
	query.Limit = exportPage
	page, err := a.service.Findings(ctx, query)
	if err != nil {
		return err
	}

	out := c.Response()
	out.Header().Set(echo.HeaderContentType, format.contentType)
	out.Header().Set(echo.HeaderContentDisposition, fmt.Sprintf(`attachment; filename="%s-findings.%s"`, query.Project, name))
	_, err = io.WriteString(out, format.head)
	for err == nil {
		for i, finding := range page.Items {
			page.Items[i] = a.linked(finding)
		}
		if err = format.write(out, page.Items); err != nil || page.Next == "" {
			break
		}
		query.Cursor = page.Next
		page, err = a.service.Findings(ctx, query)
	}
	if err != nil {
		// The status has gone out. Breaking the connection keeps a part of the export from passing for the whole.
		return errors.Join(err, http.NewResponseController(out).SetWriteDeadline(time.Now()))
	}
	return nil
}

func writeJSONLines(out io.Writer, findings []models.Finding) error {
	encoder := json.NewEncoder(out)
	for _, finding := range findings {
		line := struct {
			models.Finding
			Bundle models.Bundle `json:"bundle"`
		}{finding, finding.Check.Bundle}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
