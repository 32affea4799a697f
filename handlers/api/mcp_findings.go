package api

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"referee/models"
)

// usualPatience stays under the minute after which many clients give up on a call.
const usualPatience = 45 * time.Second

// findingSummary leaves out what only people can use, such as evidence: an agent pays for every word that it reads.
type findingSummary struct {
	ID       int64         `json:"id"`
	Title    string        `json:"title"`
	Rule     string        `json:"rule"`
	Path     string        `json:"path,omitempty" jsonschema:"the page that the replay ended on"`
	State    models.State  `json:"state"`
	Reason   models.Reason `json:"reason,omitempty"`
	Seen     string        `json:"seen,omitempty"`
	Decision models.Choice `json:"decision,omitempty" jsonschema:"what a person has decided"`
}

type findingAnswer struct {
	findingSummary
	URL         string         `json:"url"`
	Replaying   bool           `json:"replaying"`
	Route       models.Route   `json:"route,omitempty" jsonschema:"file, queue (for a person's approval), suspect or rejected"`
	Outcome     models.Outcome `json:"outcome,omitempty"`
	Grade       models.Grade   `json:"grade,omitempty"`
	Critical    bool           `json:"critical"`
	K           int            `json:"k" jsonschema:"the attempts that reproduced"`
	N           int            `json:"n" jsonschema:"the attempts that count"`
	Score       models.Score   `json:"score,omitzero"`
	Hints       []models.Hint  `json:"hints,omitempty" jsonschema:"each is explained in the advice"`
	Why         string         `json:"why,omitempty"`
	Rationale   string         `json:"rationale,omitempty"`
	Note        string         `json:"note,omitempty" jsonschema:"the note on a person's decision"`
	Sources     []string       `json:"sources"`
	DuplicateOf *int64         `json:"duplicate_of,omitempty"`
	Advice      string         `json:"advice,omitempty" jsonschema:"what you can do next"`
	Bundle      string         `json:"bundle,omitempty" jsonschema:"the bundle in JSON, from get_finding"`
}

type findingChoice struct {
	ID          int64 `json:"id"`
	WaitSeconds *int  `json:"wait_seconds,omitempty" jsonschema:"how long to wait for the verdict; 45 by default, 0 to 600"`
}

func (t tools) getFinding(ctx context.Context, choice findingChoice) (findingAnswer, error) {
	finding, err := t.service.Finding(ctx, choice.ID)
	if models.KindOf(err) == models.ErrNotFound || err == nil && !t.caller.Sees(finding.Project) {
		return findingAnswer{}, models.Errorf(models.ErrNotFound, "there is no finding %d", choice.ID)
	}
	if err != nil {
		return findingAnswer{}, err
	}
	finding = t.awaitIn(ctx, finding, patienceOf(ctx, choice.WaitSeconds))
	answer := t.answerOf(ctx, finding)
	bundle, err := json.Marshal(finding.Check.Bundle)
	answer.Bundle = string(bundle)
	return answer, err
}

type findingFilter struct {
	projectChoice
	State       models.State `json:"state,omitempty" jsonschema:"pending, rejected, suspect, queued, filed, dismissed, fixed or merged; all by default"`
	AnotherLook bool         `json:"another_look,omitempty" jsonschema:"only what was sent back to its source"`
	Source      string       `json:"source,omitempty" jsonschema:"only this finder's; with another_look the default is your token's name"`
	Cursor      string       `json:"cursor,omitempty" jsonschema:"the next of the page before"`
}

func (t tools) listFindings(ctx context.Context, filter findingFilter) (list[findingSummary], error) {
	project, err := t.project(ctx, filter.projectChoice)
	if err != nil {
		return list[findingSummary]{}, err
	}
	if filter.State != "" && !slices.Contains(models.States(), filter.State) {
		return list[findingSummary]{}, badField("state", "%q is no state; use one of %v", filter.State, models.States())
	}
	query := models.FindingQuery{Project: project.Slug, State: filter.State, Cursor: filter.Cursor}
	query.Source = filter.Source
	if filter.AnotherLook {
		query.State, query.Reason, query.Source = models.StateSuspect, models.ReasonAnotherLook, cmp.Or(filter.Source, t.caller.Name)
	}
	page, err := t.service.Findings(ctx, query)
	summaries := make([]findingSummary, len(page.Items))
	for i, finding := range page.Items {
		summaries[i] = summaryOf(finding)
	}
	return listOf(summaries, page.Next), err
}

func patienceOf(ctx context.Context, seconds *int) time.Duration {
	if seconds == nil {
		return usualPatience
	}
	longest := maxWait
	if ctx.Value(silentCall{}) != nil {
		longest = longestSilence
	}
	return time.Duration(min(max(*seconds, 0), int(longest/time.Second))) * time.Second
}

func summaryOf(f models.Finding) findingSummary {
	summary := findingSummary{ID: f.ID, Title: f.Title, Rule: f.Rule, State: f.State, Reason: f.Reason, Seen: f.Seen}
	if shown := f.Shown(); shown >= 0 {
		summary.Path = models.PathOf(f.Attempts[shown].URL)
	}
	if f.Decision != nil {
		summary.Decision = f.Decision.Choice
	}
	return summary
}

func (t tools) answerOf(ctx context.Context, f models.Finding) findingAnswer {
	answer := findingAnswer{
		findingSummary: summaryOf(f), URL: t.service.FindingURL(f.ID), Replaying: f.Replaying,
		Route: f.Route, Outcome: f.Outcome, Grade: f.Grade, Critical: f.Critical, K: f.K, N: f.N, Score: f.Score,
		Hints: f.Hints, Why: f.Why, Rationale: f.Rationale, Sources: f.Sources, DuplicateOf: f.DuplicateOf, Advice: t.adviceOn(ctx, f),
	}
	if f.Decision != nil {
		answer.Note = f.Decision.Note
	}
	return answer
}
