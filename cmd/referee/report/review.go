package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"referee/models"
	"referee/referee/review"
	"referee/referee/score"
)

// ReviewText writes the reported code-review findings by band, each with its sum, and counts the others.
func ReviewText(w io.Writer, verdicts []models.CodeVerdict) error {
	var text strings.Builder
	s := screenOf(w)
	inks := map[models.Band]ink{models.BandHigh: red, models.BandMedium: yellow, models.BandLow: cyan, models.BandSuppressed: faint}
	for _, section := range review.ByBand(verdicts) {
		fmt.Fprintln(&text, s.paint(inks[section.Band], section.Heading()))
		for _, v := range section.Verdicts {
			fmt.Fprintf(&text, "  %s  %s  %s\n", score.Format(v.Score, 2), s.paint(bold, Plain(v.Place())), Plain(v.Title))
			basis := review.Sum(v)
			if len(v.Sources) > 0 {
				basis += "; from " + strings.Join(v.Sources, ", ")
			}
			fmt.Fprintf(&text, "        %s\n", s.paint(faint, Plain(strings.TrimSpace(basis+"  "+v.URL))))
		}
		text.WriteString("\n")
	}
	for _, v := range verdicts {
		if v.Reason == models.ReasonNotFound {
			fmt.Fprintln(&text, s.paint(faint, Plain("Rejected: "+v.Title+". "+v.Why)))
		}
	}
	_, err := fmt.Fprintln(w, text.String()+review.Summary(verdicts))
	return err
}

// ReviewJSON writes a line for every finding, reported or not.
func ReviewJSON(w io.Writer, verdicts []models.CodeVerdict) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, v := range verdicts {
		if err := encoder.Encode(v); err != nil {
			return err
		}
	}
	return nil
}
