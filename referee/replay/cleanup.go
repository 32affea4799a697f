package replay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"referee/models"
)

const cleanupLimit = 60 * time.Second

// cleanUp does the bundle's cleanup steps, also after steps that were blocked half way, and says what stopped them.
func (a *attempt) cleanUp(ctx context.Context) (failure string) {
	bundle := a.job.Check.Bundle
	if len(bundle.Cleanup) == 0 || len(a.steps) == 0 || a.job.ReadOnly {
		return ""
	}
	ctx, cancel := context.WithTimeoutCause(ctx, cleanupLimit, errors.New("it reached its limit of "+seconds(cleanupLimit)))
	defer cancel()
	a.watch.update(func() { a.watch.answer, a.watch.current.strayed = nil, "" })
	// It begins as the account that the steps end as, however far they got.
	account := bundle.Setup.Account
	for _, step := range bundle.Steps {
		if step.Action == models.ActionAccount {
			account = step.Name
		}
	}
	if slices.ContainsFunc(a.logins, func(login Login) bool { return login.Refusal != "" }) {
		return "it was not begun, since a login was refused"
	}
	if err := a.becomeVisitor(ctx, account); err != nil {
		return err.Error()
	}
	for i, step := range bundle.Cleanup {
		err := a.doStep(ctx, bundle.Cleanup, i)
		if err == nil && step.Action == models.ActionRequest && a.requestStatus >= http.StatusBadRequest {
			err = fmt.Errorf("it answered %d", a.requestStatus)
		}
		if err != nil && !errors.Is(err, errSkipped) {
			return fmt.Sprintf("step %d (%s): %v", i+1, step.Action, err)
		}
	}
	return ""
}
