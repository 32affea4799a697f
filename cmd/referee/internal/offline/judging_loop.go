package offline

import (
	"context"
	"fmt"

	"referee/cmd/referee/report"
	"referee/models"
	"referee/referee/judge"
)

// mostWaiting bounds the verdicts that are held back, to keep the input's order, behind a slow finding.
const mostWaiting = 256

// finding is something to be judged, with where it came from.
type finding struct {
	place string
	check models.Check
	// empty is the verdict on a bundle that cannot be replayed.
	empty *models.Verdict
}

// judged is what became of a finding. With no result, the error says why.
type judged struct {
	result *report.Result
	err    error
}

// judgeWith judges several findings at once, reports them in their order, and returns the command's exit.
func (j *judging) judgeWith(ctx context.Context, replayRun replayFunc, atOnce int, findings []finding) error {
	progress := report.StartProgress(j.Stderr, len(findings))
	logins := judge.NewLogins()
	inOrder(len(findings), atOnce,
		func(i int) judged {
			defer progress.Finish(i)
			return j.judgeOne(ctx, replayRun, progress, logins, i, findings[i])
		},
		func(i int, done judged) {
			progress.Above(func() { j.record(findings[i], done) })
		})
	progress.Stop()
	return j.finish(ctx)
}

type replayFunc func(context.Context, judge.Case, judge.Options) (models.Run, error)

func (j *judging) judgeOne(ctx context.Context, replayRun replayFunc, progress *report.Progress, logins judge.Logins, index int, f finding) judged {
	if f.empty != nil {
		return judged{result: &report.Result{Place: f.place, Verdict: *f.empty}}
	}
	if err := ctx.Err(); err != nil {
		return judged{err: err}
	}
	title := f.check.Bundle.Title
	options := judge.Options{Logins: logins, Progress: func(run models.Run) { progress.Update(index, title, run) }}
	var folder report.Folder
	if j.flags.out != "" {
		folder = report.FolderFor(j.flags.out, index+1, title)
		options.Keep = folder.Keep
	}

	options.Progress(models.Run{})
	c := judge.Case{Project: j.project, Check: f.check}
	run, err := replayRun(ctx, c, options)
	if err != nil {
		return judged{err: err}
	}
	done := judged{result: &report.Result{Place: f.place, Verdict: judge.Verdict(c, run), Folder: string(folder)}}
	if rule := f.check.Rule; rule.Oracle != models.OracleAgent {
		done.result.RuleTitle = rule.Title
	}
	if folder != "" {
		if err := folder.KeepVerdict(ctx, done.result.Verdict); err != nil {
			done.err = fmt.Errorf("keeping a verdict: %w", err)
		}
	}
	return done
}

// inOrder runs work for 0 to count-1, several at once, and hands each result to take as soon as all before it are in.
func inOrder(count, atOnce int, work func(int) judged, take func(int, judged)) {
	turns := make(chan chan judged, atOnce+mostWaiting)
	running := make(chan struct{}, atOnce)
	go func() {
		for i := range count {
			turn := make(chan judged, 1)
			turns <- turn
			running <- struct{}{}
			go func() {
				turn <- work(i)
				<-running
			}()
		}
	}()
	for i := range count {
		take(i, <-<-turns)
	}
}
