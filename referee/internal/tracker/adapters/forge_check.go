package adapters

import (
	"context"
	"fmt"
	"time"

	"referee/models"
)

func (t forgeTracker) Check(ctx context.Context) (checks []models.JiraCheck) {
	add := func(name string, result models.CheckResult, format string, args ...any) {
		checks = append(checks, models.JiraCheck{Name: name, Result: result, Text: fmt.Sprintf(format, args...)})
	}
	client, err := t.connect(ctx)
	if err != nil {
		add("Repository", models.CheckFailed, "%v", err)
		return checks
	}
	if client.about.Archived {
		add("Repository", models.CheckFailed, "%s is archived, and takes no new issues", client.about.URL)
	} else {
		add("Repository", models.CheckPassed, "the token reaches %s", client.about.URL)
	}

	if _, err := client.Created(ctx, t.settings.Repo, time.Hour); err != nil {
		add("Issues", models.CheckFailed, "the issues cannot be listed, so a lost answer could not be cleared up: %v", err)
	} else {
		add("Issues", models.CheckPassed, "the issues can be read; whether the token may also write them shows with the first ticket")
	}

	if client.about.MayManage {
		add("Labels", models.CheckPassed, "nothing keeps the account from labelling, closing and reopening issues")
	} else {
		add("Labels", models.CheckLimited, "the account may not write to the repository, so issues get no labels, and Referee cannot close one as dismissed")
	}

	switch limit, err := client.UploadLimit(ctx); {
	case err != nil:
		add("Attachments", models.CheckFailed, "%v", err)
	case limit == 0:
		add("Attachments", models.CheckLimited, "%s takes none, so an issue links to its evidence in Referee", t.Name())
	default:
		add("Attachments", models.CheckPassed, "up to %d MB each; what %s does not take is linked", limit>>20, t.Name())
	}
	return checks
}
