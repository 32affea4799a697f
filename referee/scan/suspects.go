package scan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/shorten"
	"referee/referee/replay"
	"referee/referee/scan/internal/entries"
	"referee/referee/scan/internal/walk"
)

// replaysToShorten bounds the search for one suspect's shortest steps.
const replaysToShorten = 12

// suspect is a failure whose steps have yet to be tried from a clean browser.
type suspect struct {
	rule        rule
	page, title string
	observed    models.Values
	// causes are those of which a replay has to show one, if the rule alone does not say enough.
	causes []models.Fingerprint
	// ways may lead to it, the shortest first. Their last steps, kept in number, stay.
	ways  [][]models.Step
	kept  int
	wrote bool
	// isInferred is set where the scan chose the rule's observations. Such a suspect counts only once a replay has read them.
	isInferred bool
}

func (c *crawl) shortenSuspects(ctx context.Context) error {
	for ; len(c.suspects) > 0; c.suspects = c.suspects[1:] {
		if err := c.shortenSuspect(ctx, c.suspects[0]); err != nil {
			return err
		}
	}
	return nil
}

// reportSuspects ends a scan. If it broke off, the steps stay as long as they are.
func (c *crawl) reportSuspects(ctx context.Context) {
	if c.shortenSuspects(ctx) == nil {
		return
	}
	for _, s := range c.suspects {
		c.reportUnconfirmed(s)
	}
	c.suspects = nil
}

func (c *crawl) shortenSuspect(ctx context.Context, s suspect) error {
	for _, steps := range s.ways {
		shown, fails, err := c.replaySuspect(ctx, s, steps)
		if err != nil {
			return err
		}
		if !fails {
			continue
		}
		search := shorten.Search{Steps: steps, Droppable: len(steps) - s.kept, Left: replaysToShorten}
		search.Fails = func(kept []int) bool {
			if err != nil {
				return false
			}
			var seen models.PageState
			if seen, fails, err = c.replaySuspect(ctx, s, stepsOf(steps, kept)); fails {
				shown = seen
			}
			return fails
		}
		shortest := stepsOf(steps, search.Run())
		if err != nil {
			return err
		}
		s.observed = shown.Observed
		c.report(s, shortest)
		return nil
	}
	c.reportUnconfirmed(s)
	return nil
}

// reportUnconfirmed leaves it to the judge to say how often a failure shows that has not shown again.
func (c *crawl) reportUnconfirmed(s suspect) {
	if !s.isInferred {
		c.report(s, s.ways[max(0, len(s.ways)-2)])
	}
}

func stepsOf(steps []models.Step, kept []int) []models.Step {
	return models.Diagnosis{Shortest: kept}.ShortestOf(steps)
}

// replaySuspect logs in as a replay would, since the scan's own session may hold what the steps leave out.
func (c *crawl) replaySuspect(ctx context.Context, s suspect, steps []models.Step) (page models.PageState, fails bool, err error) {
	check := s.checkWith(steps)
	var seen replay.Recording
	var done bool
	empty := models.Check{Observe: check.Observe}
	_, err = c.drive(ctx, s.page, c.project, empty, replay.Driver{ReadOnly: !c.acting, Drive: func(ctx context.Context, session *replay.Session) (err error) {
		seen, done, err = walk.Replay(ctx, session, check.WithFresh(entries.Fresh(check.Bundle.Fresh)).Bundle.Steps)
		return err
	}})
	if err != nil || !done {
		return page, false, err
	}
	page, applies := s.rule.stateOf(seen.Attempt, seen.Attempt.Observed)
	if fails, _ = s.rule.fails(page); !applies || !fails {
		return page, false, nil
	}
	isTheSame := len(s.causes) == 0 || slices.ContainsFunc(c.causesOf(s.rule, page), func(cause models.Fingerprint) bool { return slices.Contains(s.causes, cause) })
	return page, isTheSame, nil
}

// checkWith makes the words that the walk has sent fresh ones, since the site may take each only once.
func (s suspect) checkWith(steps []models.Step) models.Check {
	check := s.rule.Check
	check.Bundle.Title, check.Bundle.Observed, check.Bundle.Steps = s.title, s.observed, slices.Clone(steps)
	if !s.wrote {
		return check
	}
	fresh := models.Fresh{}
	var pairs []string
	for _, step := range steps {
		if word := entries.Word.FindString(step.Value); word != "" && step.Action == models.ActionFill && !slices.Contains(pairs, word) {
			name := fmt.Sprintf("word%d", len(fresh)+1)
			fresh[name], pairs = models.FreshWord, append(pairs, word, "{{"+name+"}}")
		}
	}
	rewrite := strings.NewReplacer(pairs...).Replace
	for i, step := range steps {
		step.URL, step.Selector, step.Value = rewrite(step.URL), rewrite(step.Selector), rewrite(step.Value)
		check.Bundle.Steps[i] = step
	}
	if len(fresh) > 0 {
		check.Bundle.Fresh = fresh
	}
	return check
}

func (c *crawl) report(s suspect, steps []models.Step) {
	c.found.add(Finding{Page: s.page, Check: s.checkWith(steps)}, nil)
}
