package access

import (
	"cmp"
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
	// DomainVerified is what Entra ID can be set to give in its place.
	DomainVerified json.RawMessage `json:"xms_edov"`
	// Workspace is the domain of a Google account that an organisation manages.
	Workspace string `json:"hd"`
}

// verification is nil if the provider does not say.
func (i identity) verification() *bool {
	for _, claim := range []json.RawMessage{i.Verified, i.DomainVerified} {
		if claim != nil {
			return new(slices.Contains([]string{"true", "1"}, strings.Trim(string(claim), `"`)))
		}
	}
	return nil
}

const googleIssuer = "https://accounts.google.com"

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
	verified := *cmp.Or(who.verification(), &p.TrustEmail)
	// Lower-casing turns the Kelvin sign into k, which would make a stranger's address a colleague's.
	if !verified || !isEmail(email) || len(email) != len(strings.TrimSpace(who.Email)) {
		return models.User{}, models.Errorf(models.ErrForbidden, "the identity provider gave no verified email address for you; verify it there, or use a password")
	}
	user, err := tx.UserByEmail(ctx, email)
	if models.KindOf(err) == models.ErrNotFound {
		user, err = p.join(ctx, tx, email, who)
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

func (p *provider) join(ctx context.Context, tx *store.Store, email string, who identity) (models.User, error) {
	name := strings.TrimSpace(who.Name)
	if !p.mayJoin(email, who) {
		return models.User{}, models.Errorf(models.ErrForbidden, "%s has no account here; ask a lead to add you under People", email)
	}
	if len(nameFaults(name)) > 0 {
		name = fmt.Sprintf("%.*s", maxNameLength, email)
	}
	user := models.User{Email: email, Name: name, Role: models.RoleViewer}
	err := tx.AddUser(ctx, &user)
	return user, err
}

func (c ProviderConfig) mayJoin(email string, who identity) bool {
	// Anyone who once had an address at a domain can keep a private Google account under it.
	if strings.TrimSuffix(c.Issuer, "/") == googleIssuer && who.Workspace == "" {
		return false
	}
	return slices.ContainsFunc(c.JoinDomains, func(domain string) bool { return strings.HasSuffix(email, "@"+foldEmail(domain)) })
}
