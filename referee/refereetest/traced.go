package refereetest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"referee/models"
	"referee/referee/judge"
)

// Traced is a Replayer whose attempts also keep a trace, a timeline and a frame of each step. Every step asks for
// /api/step-N and a stylesheet. In an attempt that reproduces, the last one gets a 500 and logs its signals.
type Traced struct{ *Replayer }

// Replay makes one run.
func (t Traced) Replay(ctx context.Context, c judge.Case, options judge.Options) (models.Run, error) {
	run, err := t.Replayer.Replay(ctx, c, options)
	if err != nil {
		return run, err
	}
	for i, attempt := range run.Attempts {
		timeline, evidence := timelineOf(c.Check.Bundle.Steps, attempt), &run.Attempts[i].Evidence
		content, err := json.Marshal(timeline)
		if err == nil {
			evidence.Timeline, err = options.Keep(ctx, fmt.Sprintf("attempt-%d.json", i+1), content)
		}
		if err == nil {
			evidence.Trace, err = options.Keep(ctx, fmt.Sprintf("attempt-%d.zip", i+1), fmt.Append(nil, "the trace of attempt ", i+1))
		}
		if err != nil {
			return models.Run{}, err
		}
		for range timeline.Steps {
			evidence.Steps = append(evidence.Steps, evidence.Screenshot)
		}
	}
	return run, nil
}

func timelineOf(steps []models.Step, attempt models.Attempt) (timeline models.Timeline) {
	for i, step := range steps {
		number, status := i+1, http.StatusOK
		timed := models.TimedStep{Title: step.String(), EndMS: 40, URL: attempt.URL}
		if number == attempt.Step {
			timed.Failure = attempt.Message
			timeline.Steps = append(timeline.Steps, timed)
			break
		}
		if number == len(steps) && attempt.Result == models.ResultReproduced {
			status = http.StatusInternalServerError
			for _, signal := range attempt.Signals {
				timeline.Console = append(timeline.Console, models.ConsoleLine{Step: number, Level: "error", Text: signal.Text})
			}
		}
		timeline.Steps = append(timeline.Steps, timed)
		timeline.Requests = append(timeline.Requests,
			models.TimedRequest{Step: number, Type: "Fetch", Request: models.Request{Method: http.MethodGet, URL: fmt.Sprint(BaseURL, "/api/step-", number), Status: status}},
			models.TimedRequest{Step: number, Type: "Stylesheet", Request: models.Request{Method: http.MethodGet, URL: BaseURL + "/shop.css", Status: http.StatusOK}})
	}
	return timeline
}
