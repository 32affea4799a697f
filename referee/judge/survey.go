package judge

import (
	"context"

	"referee/models"
	"referee/referee/gate"
	"referee/referee/replay"
)

// Survey does a check's steps once and judges nothing: it reads the observations that can be read, the signals and
// the links. It takes its turn at an account or a reset hook like any attempt. Its error is the context's.
func (j *Judge) Survey(ctx context.Context, project models.Project, check models.Check) (replay.Recording, error) {
	return j.Drive(ctx, project, check, replay.Driver{})
}

// Drive is a survey whose steps come from a driver. The recording says only how it ended.
func (j *Judge) Drive(ctx context.Context, project models.Project, check models.Check, driver replay.Driver) (replay.Recording, error) {
	t := j.newTrial(Case{Project: project, Check: check}, Options{}, compiledRule{})
	return t.replayInTurn(ctx, replay.Job{
		Project: project, Check: check, IsThirdParty: gate.ThirdParties(project),
		Rule:   func(models.PageState) replay.Ruling { return replay.Ruling{Result: models.ResultHeld} },
		Survey: true, AllowClientErrors: true, WatchImages: true, Drive: driver.Drive, ReadOnly: driver.ReadOnly,
	})
}
