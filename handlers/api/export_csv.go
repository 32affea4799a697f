package api

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"referee/models"
)

type cell struct{ column, text string }

// csvHead starts with a byte order mark, without which Excel does not read UTF-8.
func csvHead() string {
	var columns []string
	for _, cell := range cellsOf(models.Finding{}) {
		columns = append(columns, cell.column)
	}
	return "\ufeff" + strings.Join(columns, ",") + "\n"
}

func writeCSV(out io.Writer, findings []models.Finding) error {
	var rows [][]string
	for _, finding := range findings {
		var row []string
		for _, cell := range cellsOf(finding) {
			row = append(row, asText(cell.text))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(out).WriteAll(rows)
}

func cellsOf(f models.Finding) []cell {
	var decision models.Decision
	var ticket models.Ticket
	var counts, automatic, duplicateOf string
	if f.Decision != nil {
		decision, counts = *f.Decision, strconv.FormatBool(f.Decision.CountsForRule)
	}
	if f.Ticket != nil {
		ticket, automatic = *f.Ticket, strconv.FormatBool(f.Ticket.Automatic)
	}
	if f.DuplicateOf != nil {
		duplicateOf = strconv.FormatInt(*f.DuplicateOf, 10)
	}
	factor := func(value float64) string {
		if f.Score.Oracle == "" {
			return ""
		}
		// Twelve digits leave out the noise of binary fractions.
		return strconv.FormatFloat(value, 'g', 12, 64)
	}
	return []cell{
		{"id", strconv.FormatInt(f.ID, 10)}, {"title", f.Title}, {"state", string(f.State)}, {"sources", strings.Join(f.Sources, ", ")},
		{"rule", f.Rule}, {"oracle", string(f.Check.Rule.Oracle)}, {"surface", f.Surface},
		{"route", string(f.Route)}, {"reason", string(f.Reason)}, {"outcome", string(f.Outcome)}, {"grade", string(f.Grade)},
		{"critical", strconv.FormatBool(f.Critical)}, {"spot_check", strconv.FormatBool(f.SpotCheck)},
		{"k", strconv.Itoa(f.K)}, {"n", strconv.Itoa(f.N)}, {"score", factor(f.Score.Value)}, {"weight", factor(f.Score.Weight)},
		{"reproduction", factor(f.Score.Reproduction)}, {"precision", factor(f.Score.Precision)}, {"seen", f.Seen}, {"why", f.Why},
		{"decision", string(decision.Choice)}, {"cause", decision.Cause}, {"note", decision.Note}, {"counts_for_rule", counts},
		{"decided_by", decision.By}, {"decided_at", timestamp(decision.At)},
		{"ticket", ticket.Key}, {"filed_automatically", automatic}, {"duplicate_of", duplicateOf},
		{"created_at", timestamp(f.CreatedAt)}, {"judged_at", timestamp(f.JudgedAt)}, {"url", f.URL},
		{"environment", f.Environment}, {"base_url", f.BaseURL}, {"baseline", string(f.Compared())},
	}
}

func timestamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}

// asText puts an apostrophe wherever a spreadsheet could see a formula begin: at the start of the cell, and after a
// semicolon, a tab or a line break, at which some locales split the cell. Other control characters become spaces.
func asText(text string) string {
	var safe strings.Builder
	atStart := true
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			r = ' '
		}
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			safe.WriteByte('\'')
		}
		atStart = strings.ContainsRune(";\t\n", r) || atStart && (unicode.IsSpace(r) || r == '"')
		safe.WriteRune(r)
	}
	return safe.String()
}
