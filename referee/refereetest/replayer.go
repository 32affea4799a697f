package refereetest

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"sync"

	"referee/models"
	"referee/referee/judge"
)

// Script says what the attempts of a run find.
type Script func(ctx context.Context, c judge.Case) models.Run

// Replayer follows a script, and keeps a blank screenshot for each attempt. Without one, 3 of 3 attempts reproduce.
type Replayer struct {
	mu     sync.Mutex
	script Script
}

// Follow sets the script of the runs that start from now on.
func (r *Replayer) Follow(script Script) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.script = script
}

// Always has every run from now on end as Run(marks).
func (r *Replayer) Always(marks string) {
	r.Follow(func(context.Context, judge.Case) models.Run { return Run(marks) })
}

// Replay makes one run.
func (r *Replayer) Replay(ctx context.Context, c judge.Case, options judge.Options) (models.Run, error) {
	r.mu.Lock()
	script := r.script
	r.mu.Unlock()
	run := Run("RRR")
	if script != nil {
		run = script(ctx, c)
	}
	run = paced(run, options.Pace)
	var screenshot bytes.Buffer
	err := jpeg.Encode(&screenshot, image.NewGray(image.Rect(0, 0, 16, 9)), nil)
	for i := range run.Attempts {
		if err == nil && options.Keep != nil {
			run.Attempts[i].Evidence.Screenshot, err = options.Keep(ctx, fmt.Sprintf("attempt-%d.jpg", i+1), screenshot.Bytes())
		}
	}
	if err != nil {
		return models.Run{}, err
	}
	if options.Progress != nil {
		options.Progress(run)
	}
	return run, nil
}

// paced cuts a scripted run short where a judge would have been told to stop.
func paced(run models.Run, pace func(models.Run) judge.Pace) models.Run {
	for made := 0; pace != nil && made < len(run.Attempts); made++ {
		sofar := models.Run{Attempts: run.Attempts[:made]}
		switch pace(sofar) {
		case judge.Stop:
			return sofar
		case judge.Usual:
			return run
		case judge.Another:
		}
	}
	return run
}

// Run builds a run on the page /cart with an attempt for each mark: R reproduced, H held, B blocked, E error.
func Run(marks string) models.Run {
	var run models.Run
	for _, mark := range marks {
		attempt := models.Attempt{URL: BaseURL + "/cart", DurationMS: 100}
		switch mark {
		case 'R':
			attempt.Result = models.ResultReproduced
		case 'H':
			attempt.Result = models.ResultHeld
		case 'B':
			attempt.Result, attempt.Cause, attempt.Step = models.ResultBlocked, models.CauseMissing, 1
			attempt.Message = "no element matches .missing"
		case 'E':
			attempt = models.Attempt{Result: models.ResultError, Cause: models.CauseSiteDown, Message: "the site is down"}
		default:
			panic(fmt.Sprintf("%q is not one of the marks R, H, B and E", mark))
		}
		run.Attempts = append(run.Attempts, attempt)
	}
	return run
}
