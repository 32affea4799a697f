package access

import (
	"context"
	"crypto/rand"
	"fmt"
	"unicode/utf8"

	"referee/models"
	"referee/models/store"
)

// Invite gives a person an account, and returns their first password. With no password, they sign in through the
// identity provider alone.
func (s *Service) Invite(ctx context.Context, person models.User, withPassword bool) (password string, err error) {
	password = rand.Text()
	user, err := s.prepareUser(ctx, NewUser{Email: person.Email, Name: person.Name, Password: password}, person.Role)
	if err != nil {
		return "", err
	}
	if !withPassword {
		password, user.PasswordHash = "", ""
	}
	err = s.store.AddUser(ctx, &user)
	if models.KindOf(err) == models.ErrConflict {
		return "", invalid("email", err.Error())
	}
	return password, err
}

// SetRole changes what a person may do, at once.
func (s *Service) SetRole(ctx context.Context, email string, role models.Role) error {
	if faults := roleFaults(role); len(faults) > 0 {
		return models.Errorf(models.ErrInvalid, "%s", faults[0].Message)
	}
	return s.changePerson(ctx, email, func(tx *store.Store, user models.User) error { return tx.SetRole(ctx, user.ID, role) })
}

// Remove ends a person's account and sessions.
func (s *Service) Remove(ctx context.Context, email string) error {
	return s.changePerson(ctx, email, func(tx *store.Store, user models.User) error { return tx.DeleteUser(ctx, user.ID) })
}

// changePerson takes the change back if it leaves no lead, also when two leads demote each other at once.
func (s *Service) changePerson(ctx context.Context, email string, change func(*store.Store, models.User) error) error {
	return s.store.InTx(ctx, func(tx *store.Store) error {
		if err := tx.LockUsers(ctx); err != nil {
			return err
		}
		user, err := findPerson(ctx, tx, email)
		if err != nil {
			return err
		}
		if err := change(tx, user); err != nil {
			return err
		}
		leads, err := tx.CountLeads(ctx)
		if err == nil && leads == 0 && user.Role == models.RoleLead {
			return models.Errorf(models.ErrConflict, "%s is the only lead; make somebody else a lead first", user.Name)
		}
		return err
	})
}

// ResetPassword gives a person a new, random password. It signs them out everywhere, and lifts their sign-in limit.
func (s *Service) ResetPassword(ctx context.Context, email string) (string, error) {
	user, err := findPerson(ctx, s.store, email)
	if err != nil {
		return "", err
	}
	password := rand.Text()
	return password, s.setPassword(ctx, user, password)
}

// ChangePassword replaces the password of the person whose session has the secret, if they know the current one.
// It ends all their sessions, and returns a new one.
func (s *Service) ChangePassword(ctx context.Context, secret, current, password string) (Session, error) {
	user, err := s.SessionUser(ctx, secret)
	if err != nil {
		return Session{}, err
	}
	if faults := passwordFaults(password); len(faults) > 0 {
		return Session{}, invalid(faults[0].Field, faults[0].Message)
	}
	// An unattended browser must be no place to guess the password without a limit.
	if err := s.countAttempt(ctx, emailLimit(user.Email)); err != nil {
		return Session{}, err
	}
	switch matches, err := s.passwordMatches(ctx, current, user.PasswordHash); {
	case err != nil:
		return Session{}, err
	case !matches:
		return Session{}, invalid("current", "this is not your current password")
	}
	if err := s.setPassword(ctx, user, password); err != nil {
		return Session{}, err
	}
	return startSession(ctx, s.store, user.ID)
}

func (s *Service) setPassword(ctx context.Context, user models.User, password string) error {
	hash, err := s.hashPassword(ctx, password)
	if err != nil {
		return err
	}
	return s.store.InTx(ctx, func(tx *store.Store) error {
		if err := tx.SetPassword(ctx, user.ID, hash); err != nil {
			return err
		}
		return tx.ForgetSignIns(ctx, emailLimit(user.Email).subject)
	})
}

func findPerson(ctx context.Context, db *store.Store, email string) (models.User, error) {
	if email = foldEmail(email); isEmail(email) {
		if user, err := db.UserByEmail(ctx, email); models.KindOf(err) != models.ErrNotFound {
			return user, err
		}
	}
	return models.User{}, models.Errorf(models.ErrInvalid, "nobody here has the email address %.100q; the page People lists everyone", email)
}

func passwordFaults(password string) []models.Fault {
	if utf8.RuneCountInString(password) < MinPasswordLength {
		return []models.Fault{{Field: "password", Message: fmt.Sprintf("use at least %d characters", MinPasswordLength)}}
	}
	return nil
}

func roleFaults(role models.Role) []models.Fault {
	if role == models.RoleAgent || !(models.Principal{Role: role}).May(models.PermRead) {
		return []models.Fault{{Field: "role", Message: "a person is a viewer, a reviewer or a lead"}}
	}
	return nil
}

func invalid(field, message string) error {
	return &models.Error{Kind: models.ErrInvalid, Message: "nothing was changed", Faults: []models.Fault{{Field: field, Message: message}}}
}
