package access

import (
	"context"
	"crypto/rand"
	"time"

	"referee/models"
	"referee/models/store"
)

const linkLifetime = 24 * time.Hour

// NeedsFirstLead reports whether no lead can sign in yet.
func (s *Service) NeedsFirstLead(ctx context.Context) (bool, error) {
	has, err := s.store.HasLead(ctx)
	return !has, err
}

// FirstLeadLink returns the path of a new link that creates the first lead. It works only while there is none.
func (s *Service) FirstLeadLink(ctx context.Context) (string, error) {
	return s.newLink(ctx, "/first-lead", nil)
}

// CheckFirstLeadLink says why the key cannot create the first lead, if it cannot. It does not use the link up.
func (s *Service) CheckFirstLeadLink(ctx context.Context, key string) error {
	return checkFirstLeadLink(ctx, s.store, key)
}

// CreateFirstLead makes the person a lead and signs them in. A fault in the form leaves the link usable.
func (s *Service) CreateFirstLead(ctx context.Context, key string, person NewUser) (session Session, err error) {
	if err := s.CheckFirstLeadLink(ctx, key); err != nil {
		return Session{}, err
	}
	user, err := s.prepareUser(ctx, person, models.RoleLead)
	if err != nil {
		return Session{}, err
	}
	err = s.store.InTx(ctx, func(tx *store.Store) error {
		if err := tx.LockUsers(ctx); err != nil {
			return err
		}
		// Somebody else may have been quicker while the password was being hashed.
		if err := checkFirstLeadLink(ctx, tx, key); err != nil {
			return err
		}
		if err := tx.DeleteFirstLeadLinks(ctx); err != nil {
			return err
		}
		if err := tx.AddUser(ctx, &user); err != nil {
			return err
		}
		session, err = startSession(ctx, tx, user.ID)
		return err
	})
	return session, err
}

// SignInLink returns the path of a link that signs a person in, once. One who has no account gets one, with no password.
func (s *Service) SignInLink(ctx context.Context, person models.User) (string, error) {
	person.Email = foldEmail(person.Email)
	user, err := s.store.UserByEmail(ctx, person.Email)
	if models.KindOf(err) == models.ErrNotFound {
		user = person
		err = s.store.AddUser(ctx, &user)
	}
	if err != nil {
		return "", err
	}
	return s.newLink(ctx, "/sign-in/link", &user.ID)
}

// UseSignInLink trades the key of a sign-in link for a session.
func (s *Service) UseSignInLink(ctx context.Context, key string) (session Session, err error) {
	err = s.store.InTx(ctx, func(tx *store.Store) error {
		userID, err := tx.TakeSignInLink(ctx, digest(key))
		if err != nil {
			return refuseUnknown(err, "this link has been used or has expired; the command that printed it prints a new one when it starts again")
		}
		session, err = startSession(ctx, tx, userID)
		return err
	})
	return session, err
}

func (s *Service) newLink(ctx context.Context, path string, userID *int64) (string, error) {
	key := rand.Text()
	if err := s.store.AddLink(ctx, digest(key), userID, s.store.Now().Add(linkLifetime)); err != nil {
		return "", err
	}
	return path + "?key=" + key, nil
}

func checkFirstLeadLink(ctx context.Context, db *store.Store, key string) error {
	switch hasLead, err := db.HasLead(ctx); {
	case err != nil:
		return err
	case hasLead:
		return models.Errorf(models.ErrForbidden, "the first lead has been created already; sign in instead")
	}
	valid, err := db.HasFirstLeadLink(ctx, digest(key))
	if err == nil && !valid {
		return models.Errorf(models.ErrForbidden, "this link is wrong or has expired; restart referee serve, which prints a new one")
	}
	return err
}
