package ticket

import (
	"encoding/json"
	"fmt"
	"strings"

	"referee/models"
	"referee/referee/review"
	"referee/referee/score"
)

// composeCode writes the ticket of a code-review finding, which has code and a sum where others have steps and replays.
func composeCode(finding models.Finding, link string) (models.TicketContent, error) {
	v := *finding.Code
	file, err := json.MarshalIndent(v.CodeFinding, "", "  ")
	if err != nil {
		return models.TicketContent{}, fmt.Errorf("encoding finding %d: %w", finding.ID, err)
	}
	name := fmt.Sprintf("finding-%d.json", finding.ID)
	return models.TicketContent{
		Summary: shorten(oneLine(v.Place()+": "+v.Title), maxSummary),
		Problem: stated([]models.TicketFact{
			{Label: "Place", Text: v.Place()}, {Label: "Pattern", Text: finding.Check.Rule.Title}, {Label: "Band", Text: string(v.Band)},
		}),
		Code: v.Snippet, Why: v.Why, Grounds: stated(approval(finding)),
		Command: "referee review " + name + " --repo .", BundleName: name, Bundle: string(file),
		Finder: strings.Join(finding.Sources, ", "), FinderWords: strings.TrimSpace(v.Title + "\n\n" + v.Description), Link: link,
	}, nil
}

// maxComment stays below the 65,536 characters that GitHub takes in a comment.
const maxComment = 60_000

// ReviewComment writes the reported code-review findings as a comment for a pull request.
func ReviewComment(verdicts []models.CodeVerdict) string {
	var md strings.Builder
	fmt.Fprintf(&md, "## Referee: code review\n\n%s.\n", review.Summary(verdicts))
	for _, section := range review.ByBand(verdicts) {
		fmt.Fprintf(&md, "\n### %s\n", section.Heading())
		for _, v := range section.Verdicts {
			if md.Len() > maxComment {
				return md.String() + "\nThe rest do not fit in a comment. `--json` lists them all.\n"
			}
			fmt.Fprintf(&md, "\n**%s** %s: %s\n\n", score.Format(v.Score, 2), code(oneLine(v.Place())), inline(shorten(v.Title, maxValue)))
			if v.Snippet != "" {
				md.WriteString(fenced("text", shorten(v.Snippet, maxValue)) + "\n")
			}
			md.WriteString(review.Sum(v))
			if len(v.Sources) > 0 {
				md.WriteString("; from " + inline(shorten(strings.Join(v.Sources, ", "), maxValue)))
			}
			md.WriteString("\n")
		}
	}
	return md.String()
}
