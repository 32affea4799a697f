package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"referee/docs/examples"
	"referee/models"
	"referee/referee"
)

// sampleDecider stands where a person's name would on the decisions that the demo makes itself.
const sampleDecider = "sample data"

// judgeExamples sends the examples the ordinary way, and prints each verdict.
func (d *demo) judgeExamples(ctx context.Context) error {
	history, err := examples.History()
	if err != nil {
		return err
	}
	findings, err := examples.Findings()
	if err != nil {
		return err
	}
	inPreview, err := examples.Preview()
	if err != nil {
		return err
	}

	fmt.Fprintf(d.stdout, "A rule files by itself only once it has a record, so the demo approves %d findings as sample data:\n\n", len(history))
	samples, err := d.judge(ctx, "", history)
	if err != nil {
		return err
	}
	for _, finding := range samples {
		if err := d.approveAsSample(ctx, finding); err != nil {
			return err
		}
	}
	fmt.Fprintf(d.stdout, "\nReplaying %d findings about the shop at %s, true and bogus:\n\n", len(findings), d.shop.URL())
	if _, err := d.judge(ctx, "", findings); err != nil {
		return err
	}
	fmt.Fprintf(d.stdout, "\nReplaying %d findings about a preview at %s, and on the shop as its baseline:\n\n", len(inPreview), d.preview.URL())
	if _, err := d.judge(ctx, d.preview.URL(), inPreview); err != nil {
		return err
	}

	counts, err := d.db.CountFindings(ctx, DemoProject)
	if err == nil {
		fmt.Fprintf(d.stdout, "\nFiled %d, approval queue %d, suspects %d, rejected %d.\n",
			counts[models.StateFiled], counts[models.StateQueued], counts[models.StateSuspect], counts[models.StateRejected])
	}
	return err
}

// judge submits the files all at once, and prints their verdicts in order.
func (d *demo) judge(ctx context.Context, baseURL string, files []examples.File) (findings []models.Finding, err error) {
	findings = make([]models.Finding, len(files))
	for i, file := range files {
		// With its hash as the key, an example is taken once however often the demo starts.
		findings[i], err = d.service.Submit(ctx, referee.Report{
			Project: DemoProject, BaseURL: baseURL, Body: file.Content, Actor: demoActor, IdempotencyKey: fmt.Sprintf("%x", sha256.Sum256(file.Content)),
		})
		if err != nil && findings[i].Reason != models.ReasonEmpty {
			return nil, fmt.Errorf("submitting %s: %w", file.Name, err)
		}
	}
	for i := range findings {
		if findings[i], err = d.service.AwaitVerdict(ctx, findings[i].ID, 10*time.Minute); err != nil {
			return nil, err
		}
		line := demoLine(findings[i])
		if slices.ContainsFunc(findings[:i], func(f models.Finding) bool { return f.ID == findings[i].ID }) {
			line = fmt.Sprintf("%-8s  %5s  Another source's report of the same", models.StateMerged, "")
		}
		fmt.Fprintf(d.stdout, "  %3s  %s\n", fmt.Sprint("#", findings[i].ID), line)
	}
	return findings, nil
}

// approveAsSample approves a finding that reproduced, unless it was ever decided: a user's undo outlasts a restart.
func (d *demo) approveAsSample(ctx context.Context, finding models.Finding) error {
	events, err := d.db.History(ctx, finding.ID)
	if err != nil || finding.K == 0 || slices.ContainsFunc(events, func(e models.Event) bool { return e.Kind == models.EventDecided }) {
		return err
	}
	_, err = d.service.Decide(ctx, finding.ID, models.Decision{
		Choice: models.ChoiceApprove, By: sampleDecider, Note: "Sample data: the demo made this decision, not a person.",
	})
	return err
}

// demoLine is a verdict on one line.
func demoLine(f models.Finding) string {
	var figures, remark string
	if f.N > 0 {
		figures = fmt.Sprintf("%d/%d", f.K, f.N)
	}
	switch {
	case f.Baseline != nil:
		remark = " (" + strings.ReplaceAll(string(f.Baseline.Result), "_", " ") + ")"
	case f.Critical:
		remark = " (critical)"
	case f.Reason != models.ReasonScore && f.Reason != "":
		remark = " (" + strings.ReplaceAll(string(f.Reason), "_", " ") + ")"
	}
	return fmt.Sprintf("%-8s  %5s  %s%s", f.State, figures, f.Title, remark)
}
