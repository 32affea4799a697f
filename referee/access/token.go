package access

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"referee/models"
)

// tokenPrefix lets people and secret scanners tell what they are looking at.
const tokenPrefix = "referee_"

// CheckToken lists everything that keeps a token from being issued for the principal.
func CheckToken(as models.Principal) error {
	faults := nameFaults(strings.TrimSpace(as.Name))
	if !slices.Contains(models.Roles(), as.Role) {
		faults = append(faults, models.Fault{Field: "role", Message: fmt.Sprintf("%q is no role; use agent, viewer, reviewer or lead", as.Role)})
	}
	if as.Project != "" {
		if err := models.CheckSlug(as.Project); err != nil {
			faults = append(faults, models.Fault{Field: "project", Message: err.Error()})
		}
	}
	if len(faults) > 0 {
		return &models.Error{Kind: models.ErrInvalid, Message: "the token was not created", Faults: faults}
	}
	return nil
}

// CreateToken returns a new token that acts as the principal. It cannot be shown again. Its project need not exist yet.
func (s *Service) CreateToken(ctx context.Context, as models.Principal) (string, error) {
	if err := CheckToken(as); err != nil {
		return "", err
	}
	as.Name = strings.TrimSpace(as.Name)
	token := tokenPrefix + rand.Text()
	if err := s.store.AddToken(ctx, digest(token), as); err != nil {
		return "", err
	}
	return token, nil
}

// ByToken returns whom the token acts as.
func (s *Service) ByToken(ctx context.Context, token string) (models.Principal, error) {
	principal, err := s.store.TokenPrincipal(ctx, digest(token))
	return principal, refuseUnknown(err, "the token is not known here; make one with `referee token create`")
}
