package access

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"referee/models"
	"referee/models/store"
)

// identity is what a provider has vouched for.
type identity struct {
	Subject string `json:"sub"`
	Name    string `json:"name"`
	Email   string `json:"email"`
	// Verified is a boolean, but some providers send it as a string.
	Verified json.RawMessage `json:"email_verified"`
}

// admit signs in the person whom the provider's subject is tied to, tying it to one first if it is new.
func (s *Service) admit(ctx context.Context, who identity) (session Session, err error) {
	err = s.store.InTx(ctx, func(tx *store.Store) error {
		if err := tx.LockUsers(ctx); err != nil {
			return err
		}
		user, err := tx.UserByIdentity(ctx, s.provider.Issuer, who.Subject)
		if models.KindOf(err) == models.ErrNotFound {
			user, err = s.provider.tie(ctx, tx, who)
		}
		if err != nil {
			return err
		}
		session, err = startSession(ctx, tx, user.ID)
		return err
	})
	return session, err
}

func (p *provider) tie(ctx context.Context, tx *store.Store, who identity) (models.User, error) {
	email := foldEmail(who.Email)
	verified := strings.Trim(string(who.Verified), `"`) == "true" || p.TrustEmail && who.Verified == nil
	// Lower-casing turns the Kelvin sign into k, which would make a stranger's address a colleague's.
	if !verified || !isEmail(email) || len(email) != len(strings.TrimSpace(who.Email)) {
		return models.User{}, models.Errorf(models.ErrForbidden, "the identity provider gave no verified email address for you; verify it there, or use a password")
	}
	user, err := tx.UserByEmail(ctx, email)
	if models.KindOf(err) == models.ErrNotFound {
		user, err = p.join(ctx, tx, email, strings.TrimSpace(who.Name))
	}
	if err != nil {
		return models.User{}, err
	}
	err = tx.AddIdentity(ctx, p.Issuer, who.Subject, user.ID)
	if models.KindOf(err) == models.ErrConflict {
		return models.User{}, models.Errorf(models.ErrForbidden, "%s is tied to another account at the identity provider; ask a lead to remove it here and add it again", email)
	}
	return user, err
}

func (p *provider) join(ctx context.Context, tx *store.Store, email, name string) (models.User, error) {
	if !slices.ContainsFunc(p.JoinDomains, func(domain string) bool { return strings.HasSuffix(email, "@"+foldEmail(domain)) }) {
		return models.User{}, models.Errorf(models.ErrForbidden, "%s has no account here; ask a lead to add you under People", email)
	}
	if len(nameFaults(name)) > 0 {
		name = fmt.Sprintf("%.*s", maxNameLength, email)
	}
	user := models.User{Email: email, Name: name, Role: models.RoleViewer}
	err := tx.AddUser(ctx, &user)
	return user, err
}
