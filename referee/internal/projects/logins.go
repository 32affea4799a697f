package projects

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"referee/models"
	"referee/models/store"
	"referee/referee/internal/lifecycle"
)

// Logins is the judge.Logins of one version of a project. Every process shares its counts.
type Logins struct {
	store   *store.Store
	project string
	version int
}

// LoginsOf returns the logins of a version of a project.
func LoginsOf(db *store.Store, project models.ProjectVersion) Logins {
	return Logins{store: db, project: project.Slug, version: project.Version}
}

// Paused says why an account is not to be tried, or nothing if it may be.
func (l Logins) Paused(ctx context.Context, account string) (string, error) {
	logins, err := l.store.Logins(ctx, l.project, account)
	switch {
	case err != nil:
		return "", err
	case logins.ChangedIn > l.version:
		// Its refusals are no longer counted, so nothing else would stop a run that still has the old password.
		return "the account was changed during the replay", nil
	case logins.Refusals >= models.RefusalsToPause:
		return logins.Refusal, nil
	default:
		return "", nil
	}
}

// Tried counts a login, which was taken unless there is a refusal.
func (l Logins) Tried(ctx context.Context, account, refusal string) error {
	if refusal != "" {
		return l.store.AddRefusedLogin(ctx, l.project, l.version, account, refusal)
	}
	return l.store.ClearRefusedLogins(ctx, l.project, account)
}

// Obstacle says which account of a check is paused on its site and why, or nothing if none is.
func (l Logins) Obstacle(ctx context.Context, check models.Check) (string, error) {
	for _, account := range check.Bundle.Accounts() {
		refusal, err := l.Paused(ctx, check.Site().Account(account))
		if err != nil {
			return "", err
		}
		if refusal != "" {
			return fmt.Sprintf("the account %s is paused until it is changed or a lead tries it again: %s", account, refusal), nil
		}
	}
	return "", nil
}

// PausedAccounts lists the accounts of a project that are not tried, because the site keeps refusing their login.
func (s *Service) PausedAccounts(ctx context.Context, project string) ([]models.PausedAccount, error) {
	return s.Store.AccountsRefused(ctx, project, models.RefusalsToPause)
}

// ResumeAccount ends the pause of an account, or with no name that of each, and has the findings that wait tried at once.
func (s *Service) ResumeAccount(ctx context.Context, slug, account string) error {
	return s.Store.InTx(ctx, func(tx *store.Store) error {
		project, err := tx.Project(ctx, slug)
		if err != nil {
			return err
		}
		paused, err := tx.AccountsRefused(ctx, slug, models.RefusalsToPause)
		if err != nil {
			return err
		}
		_, known := project.Project.Accounts[account]
		if account != "" && !known && !slices.ContainsFunc(paused, func(one models.PausedAccount) bool { return one.Account == account }) {
			return &models.Error{Kind: models.ErrInvalid, Message: "no account was tried again", Faults: []models.Fault{
				{Field: "account", Message: fmt.Sprintf("the project has no account called %.64q", account)},
			}}
		}
		paused = slices.DeleteFunc(paused, func(one models.PausedAccount) bool { return account != "" && one.Account != account })
		if len(paused) == 0 {
			return nil
		}
		for _, one := range paused {
			if err := tx.ClearRefusedLogins(ctx, slug, one.Account); err != nil {
				return err
			}
		}
		return lifecycle.RetryWaiting(ctx, tx, slug)
	})
}

// resumeChangedAccounts ends the pause of each account that a new version of a project changes. Both have their secrets.
func resumeChangedAccounts(ctx context.Context, tx *store.Store, next models.ProjectVersion, before, after models.Project) error {
	var names []string
	// only keeps of a project what each environment has under one account's name.
	only := func(project models.Project, name string) models.Project {
		kept := models.Project{Accounts: map[string]models.Account{name: project.Accounts[name]}, Environments: map[string]models.Environment{}}
		for key, environment := range project.Environments {
			if account, has := environment.Accounts[name]; has {
				kept.Environments[key] = models.Environment{Accounts: map[string]models.Account{name: account}}
			}
		}
		return kept
	}
	for _, project := range []models.Project{before, after} {
		names = slices.AppendSeq(names, maps.Keys(project.Accounts))
		for _, environment := range project.Environments {
			names = slices.AppendSeq(names, maps.Keys(environment.Accounts))
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if sameProject(only(before, name), only(after, name)) {
			continue
		}
		if err := tx.NoteChangedAccount(ctx, next.Slug, next.Version, name); err != nil {
			return err
		}
	}
	return nil
}
