// Package access settles who is asking: it issues and checks passwords, sessions, tokens and one-time links.
// Of each secret, only a hash is stored.
package access

import (
	"context"
	"crypto/sha256"

	"golang.org/x/sync/semaphore"

	"referee/models"
	"referee/models/store"
)

// Service holds the use cases.
type Service struct {
	store *store.Store
	// hashing bounds the memory that a crowd of sign-ins can take.
	hashing *semaphore.Weighted
	// provider is nil unless WithProvider has set one.
	provider *provider
}

// New returns the use cases over a store.
func New(store *store.Store) *Service {
	return &Service{store: store, hashing: semaphore.NewWeighted(2)}
}

type principalKey struct{}

// WithPrincipal notes in a request's context who makes it.
func WithPrincipal(ctx context.Context, principal models.Principal) context.Context {
	return context.WithValue(ctx, principalKey{}, principal)
}

// PrincipalFrom returns who makes the request, or the zero Principal for nobody.
func PrincipalFrom(ctx context.Context) models.Principal {
	principal, _ := ctx.Value(principalKey{}).(models.Principal)
	return principal
}

// digest needs no salt and no slowness, because our secrets are 128 random bits.
func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// refuseUnknown turns a secret that was not found into a refusal.
func refuseUnknown(err error, message string) error {
	if models.KindOf(err) == models.ErrNotFound {
		return &models.Error{Kind: models.ErrUnauthorized, Message: message}
	}
	return err
}
