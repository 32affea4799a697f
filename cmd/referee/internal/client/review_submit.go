package client

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"referee/models"
	"referee/referee/review"
)

// reviewBatchBytes keeps a request well below the server's limit.
const reviewBatchBytes = 256 << 10

// SubmitReviews sends what has passed the gates, and returns the server's verdicts followed by the rejected ones.
// The findings of one file travel together, since the server tells equal snippets apart by their order in the file.
func SubmitReviews(ctx context.Context, server Client, slug string, local []models.CodeVerdict) ([]models.CodeVerdict, error) {
	var rejected, judged []models.CodeVerdict
	byFile := map[string][]byte{}
	for _, v := range local {
		if review.Rejected(v) {
			rejected = append(rejected, v)
			continue
		}
		finding := v.CodeFinding
		finding.Line = v.TrueLine()
		for i := range max(len(v.Sources), 1) {
			if i < len(v.Sources) {
				finding.Source = v.Sources[i]
			}
			line, err := json.Marshal(finding)
			if err != nil {
				return nil, fmt.Errorf("writing a finding as JSON: %w", err)
			}
			byFile[v.Path] = append(append(byFile[v.Path], line...), '\n')
		}
	}
	var batch []byte
	for i, path := range slices.Sorted(maps.Keys(byFile)) {
		if batch = append(batch, byFile[path]...); len(batch) < reviewBatchBytes && i < len(byFile)-1 {
			continue
		}
		answer, err := call[struct{ Items []models.Finding }](ctx, server, http.MethodPost, "/projects/"+slug+"/reviews", batch)
		if err != nil {
			return nil, withoutLines(err)
		}
		for _, finding := range answer.Items {
			judged = append(judged, review.AsItStands(finding))
		}
		batch = nil
	}
	return append(judged, rejected...), nil
}
