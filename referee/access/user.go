package access

import (
	"context"
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"referee/models"
)

// MinPasswordLength is counted in characters.
const MinPasswordLength = 10

const (
	maxNameLength  = 100
	maxEmailLength = 254
)

// NewUser is what a person gives to get an account.
type NewUser struct {
	Email    string
	Name     string
	Password string
}

// AddUser gives a person an account with a role.
func (s *Service) AddUser(ctx context.Context, person NewUser, role models.Role) (models.User, error) {
	user, err := s.prepareUser(ctx, person, role)
	if err != nil {
		return models.User{}, err
	}
	err = s.store.AddUser(ctx, &user)
	return user, err
}

func (s *Service) prepareUser(ctx context.Context, person NewUser, role models.Role) (_ models.User, err error) {
	user := models.User{Email: foldEmail(person.Email), Name: strings.TrimSpace(person.Name), Role: role}
	faults := nameFaults(user.Name)
	if !isEmail(user.Email) {
		faults = append(faults, models.Fault{Field: "email", Message: "write an email address, such as qa@shop.example"})
	}
	faults = slices.Concat(faults, passwordFaults(person.Password), roleFaults(role))
	if len(faults) > 0 {
		return user, &models.Error{Kind: models.ErrInvalid, Message: "the account was not created", Faults: faults}
	}
	user.PasswordHash, err = s.hashPassword(ctx, person.Password)
	return user, err
}

func foldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

func isEmail(text string) bool {
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text && len(text) <= maxEmailLength
}

func nameFaults(name string) []models.Fault {
	switch {
	case name == "":
		return []models.Fault{{Field: "name", Message: "give a name; findings and decisions will carry it"}}
	case utf8.RuneCountInString(name) > maxNameLength || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return []models.Fault{{Field: "name", Message: fmt.Sprintf("use one line of at most %d characters", maxNameLength)}}
	}
	return nil
}
