package worker

import (
	"context"

	"referee/models"
	"referee/referee/internal/projects"
	"referee/referee/replay"
	"referee/referee/scan"
)

// countingLogins makes a scan's logins count like those of replays.
func countingLogins(browser scan.Browser, logins projects.Logins) scan.Browser {
	counting := countingBrowser{browser, logins}
	if driver, canDrive := browser.(scan.Driver); canDrive {
		return countingDriver{counting, driver}
	}
	return counting
}

type countingBrowser struct {
	browser scan.Browser
	logins  projects.Logins
}

type countingDriver struct {
	countingBrowser
	driver scan.Driver
}

func (b countingBrowser) Survey(ctx context.Context, project models.Project, check models.Check) (replay.Recording, error) {
	return b.count(ctx, project, check, func(check models.Check) (replay.Recording, error) { return b.browser.Survey(ctx, project, check) })
}

func (b countingDriver) Drive(ctx context.Context, project models.Project, check models.Check, driver replay.Driver) (replay.Recording, error) {
	return b.count(ctx, project, check, func(check models.Check) (replay.Recording, error) { return b.driver.Drive(ctx, project, check, driver) })
}

func (b countingBrowser) count(
	ctx context.Context, project models.Project, check models.Check, browse func(models.Check) (replay.Recording, error),
) (replay.Recording, error) {
	site := project.Site()
	check.Environment, check.Bundle.Setup.BaseURL = site.Environment, site.BaseURL
	paused, err := b.logins.Obstacle(ctx, check)
	if err != nil {
		return replay.Recording{}, err
	}
	if paused != "" {
		return replay.Recording{}, models.Errorf(models.ErrUnavailable, "%s", paused)
	}
	recording, err := browse(check)
	if err != nil {
		return recording, err
	}
	for _, login := range recording.Logins {
		if err := b.logins.Tried(ctx, site.Account(login.Account), login.Refusal); err != nil {
			return recording, err
		}
	}
	return recording, nil
}
