package referee_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"referee/models"
	"referee/referee"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

// loginDesk stands for a judge before a site that takes one password.
type loginDesk struct {
	refereetest.Replayer
	password atomic.Value
	refusals atomic.Int32
}

func (d *loginDesk) Replay(ctx context.Context, c judge.Case, options judge.Options) (models.Run, error) {
	account := c.Check.Bundle.Setup.Account
	for account != "" && c.Project.Accounts[account].BasicAuth.Password != d.password.Load() {
		refusal, err := options.Logins.Paused(ctx, account)
		if refusal != "" || err != nil {
			return models.Run{Attempts: []models.Attempt{{Result: models.ResultError, Cause: models.CausePaused, Message: refusal}}}, err
		}
		d.refusals.Add(1)
		if err := options.Logins.Tried(ctx, account, "the login answered 401"); err != nil {
			return models.Run{}, err
		}
	}
	return d.Replayer.Replay(ctx, c, options)
}

func TestAPausedAccountWaitsForAChangeOrALead(t *testing.T) {
	t.Parallel()
	desk := &loginDesk{}
	desk.password.Store("right")
	h := refereetest.New(t, func(config *referee.Config) { config.Workers, config.Replayer = 1, desk })
	setPassword := func(password string) {
		h.Change(t, func(p *models.Project) {
			p.Accounts = map[string]models.Account{"sam": {BasicAuth: models.BasicAuth{Username: "sam", Password: password}}}
		})
	}
	waiting := func(number int) int64 {
		bundle := throwing(number)
		bundle.Setup.Account = "sam"
		return h.Until(t, h.Submit(t, bundle).ID, failed).ID
	}
	paused := func() []models.PausedAccount {
		return orFail(h.Service.PausedAccounts(t.Context(), refereetest.Project))(t)
	}

	setPassword("wrong")
	ids := []int64{waiting(0), waiting(1), waiting(2)}
	equal(t, "the pause", []string{paused()[0].Account, paused()[0].Refusal}, []string{"sam", "the login answered 401"})
	h.Change(t, func(p *models.Project) { p.Name = "Another name" })
	// It is behind their tries in the one worker's queue.
	equal(t, "a finding with no account", h.Judged(t, throwing(3)).State, models.StateQueued)
	equal(t, "refused logins", desk.refusals.Load(), 2)

	setPassword("right")
	for _, id := range ids {
		equal(t, "place", placeNow(t, h, id), "queued score")
		equal(t, "history", history(t, h, id), []string{"submitted agent > pending", "replay_failed  > pending", "judged  > queued"})
	}
	equal(t, "paused accounts", len(paused()), 0)

	desk.password.Store("locked")
	id := waiting(4)
	desk.password.Store("right")
	refused(t, h.Service.ResumeAccount(t.Context(), refereetest.Project, "nobody"), models.ErrInvalid, "account")
	ok(t, h.Service.ResumeAccount(t.Context(), refereetest.Project, "sam"))
	equal(t, "place", placeNow(t, h, id), "queued score")
}

func TestRefusalsOfAnOldPasswordDoNotPauseTheNewOne(t *testing.T) {
	t.Parallel()
	h := refereetest.New(t)
	setUser := func(name string) int {
		return h.Change(t, func(p *models.Project) {
			p.Accounts = map[string]models.Account{"sam": {Headers: map[string]string{"x-user": name}}}
		}).Version
	}
	old := setUser("old")
	setUser("new")
	for range models.RefusalsToPause {
		ok(t, h.Store.AddRefusedLogin(t.Context(), refereetest.Project, old, "sam", "the login answered 401"))
	}
	equal(t, "paused accounts", len(orFail(h.Service.PausedAccounts(t.Context(), refereetest.Project))(t)), 0)
}

func TestASaveTriesAgainWhatWaitsAfterAnError(t *testing.T) {
	t.Parallel()
	// With the clock ahead, no retry falls due by itself.
	h := refereetest.New(t, ahead(refereetest.Patience*2))
	h.Replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		if c.Project.TLS.Insecure {
			return refereetest.Run("RRR")
		}
		return models.Run{Attempts: []models.Attempt{{Result: models.ResultError, Cause: models.CauseTLS, Message: "the certificate is not trusted"}}}
	})
	id := h.Until(t, h.Submit(t, throwing(0)).ID, failed).ID
	h.Change(t, func(p *models.Project) { p.TLS.Insecure = true })
	equal(t, "place", placeNow(t, h, id), "queued score")
}

func TestTheEndOfAnOutageIsProbedWithTheSecrets(t *testing.T) {
	t.Parallel()
	var up atomic.Bool
	h := refereetest.New(t, func(config *referee.Config) {
		config.Probe = func(_ context.Context, p models.Project) error {
			if !up.Load() || p.Headers["x-pass"] != "sesame" {
				return errors.New("the site is down")
			}
			return nil
		}
	})
	h.Change(t, func(p *models.Project) { p.Headers = map[string]string{"x-pass": "sesame"} })
	h.Replayer.Always("EEE")
	id := h.Until(t, h.Submit(t, throwing(0)).ID, failed).ID
	h.Replayer.Always("RRR")
	up.Store(true)
	equal(t, "place", placeNow(t, h, id), "queued score")
}
