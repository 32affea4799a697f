package store

import (
	"context"
	"fmt"

	"referee/models"
)

// Logins is the count of an account's refused logins.
type Logins struct {
	// ChangedIn is the version of the project that last changed the account.
	ChangedIn int
	// Refusals counts those in a row, and Refusal is the last of them.
	Refusals int
	Refusal  string
}

// Logins returns an account's count. In a transaction it keeps the count as it is, so that whoever resets it sees
// every run that this transaction sets aside.
func (s *Store) Logins(ctx context.Context, project, account string) (Logins, error) {
	var logins Logins
	err := s.db.WithContext(ctx).Raw("SELECT changed_in, refusals, refusal FROM logins WHERE project = ? AND account = ? FOR SHARE",
		plain(project), plain(account)).Scan(&logins).Error
	if err != nil {
		return Logins{}, fmt.Errorf("reading the logins of %s: %w", account, err)
	}
	return logins, nil
}

// AddRefusedLogin counts a refusal, unless the account has been changed since that version of the project.
func (s *Store) AddRefusedLogin(ctx context.Context, project string, version int, account, refusal string) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO logins (project, account, refusals, refusal, refused_at) VALUES (?, ?, 1, ?, ?)
		ON CONFLICT (project, account) DO UPDATE SET refusals = logins.refusals + 1, refusal = excluded.refusal, refused_at = excluded.refused_at
		WHERE logins.changed_in <= ?`, project, plain(account), brief(refusal), s.Now(), version).Error
	if err != nil {
		return fmt.Errorf("counting a refused login of %s: %w", account, err)
	}
	return s.announce(ctx, Interest{Project: project})
}

// ClearRefusedLogins starts an account's count again.
func (s *Store) ClearRefusedLogins(ctx context.Context, project, account string) error {
	result := s.db.WithContext(ctx).Exec("UPDATE logins SET refusals = 0, refusal = '' WHERE project = ? AND account = ? AND refusals > 0",
		plain(project), plain(account))
	if result.Error != nil {
		return fmt.Errorf("clearing the refused logins of %s: %w", account, result.Error)
	}
	if result.RowsAffected == 0 {
		return nil
	}
	return s.announce(ctx, Interest{Project: project})
}

// NoteChangedAccount starts an account's count again on every site, for the replays that use this version of the project or a later one.
func (s *Store) NoteChangedAccount(ctx context.Context, project string, version int, account string) error {
	err := s.db.WithContext(ctx).Exec(`INSERT INTO logins (project, account, changed_in) VALUES (?, ?, ?)
		ON CONFLICT (project, account) DO UPDATE SET changed_in = excluded.changed_in, refusals = 0, refusal = ''`,
		project, plain(account), version).Error
	if err == nil {
		err = s.db.WithContext(ctx).Exec("UPDATE logins SET changed_in = ?, refusals = 0, refusal = '' WHERE project = ? AND starts_with(account, ?)",
			version, project, plain(account)+" at ").Error
	}
	if err != nil {
		return fmt.Errorf("noting a change of the account %s: %w", account, err)
	}
	return s.announce(ctx, Interest{Project: project})
}

// ForgetLogins removes the counts of a site that is not the default one.
func (s *Store) ForgetLogins(ctx context.Context, project string) error {
	suffix := s.site.Account("")
	if err := s.db.WithContext(ctx).Exec("DELETE FROM logins WHERE project = ? AND ? <> '' AND right(account, length(?)) = ?", project, suffix, suffix, suffix).Error; err != nil {
		return fmt.Errorf("forgetting the logins at %s: %w", s.site.BaseURL, err)
	}
	return nil
}

// AccountsRefused returns the accounts of a project with at least so many refusals in a row, by name.
func (s *Store) AccountsRefused(ctx context.Context, project string, times int) ([]models.PausedAccount, error) {
	accounts := []models.PausedAccount{}
	err := s.db.WithContext(ctx).Raw("SELECT account, refusal, refused_at AS since FROM logins WHERE project = ? AND refusals >= ? ORDER BY account",
		plain(project), times).Scan(&accounts).Error
	if err != nil {
		return nil, fmt.Errorf("looking for paused accounts: %w", err)
	}
	for i := range accounts {
		accounts[i].Since = accounts[i].Since.UTC()
	}
	return accounts, nil
}
