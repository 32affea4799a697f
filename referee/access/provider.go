package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"referee/models"
)

// CallbackPath is where the identity provider sends people back to.
const CallbackPath = "/sign-in/oidc/callback"

// ProviderConfig describes an OpenID Connect provider, and whom it may let in.
type ProviderConfig struct {
	Issuer       string
	ClientID     string
	ClientSecret string
	// JoinDomains are the email domains whose people become viewers on their first sign-in. Others need an account.
	JoinDomains []string
	// TrustEmail accepts an address from a provider that does not say whether it is verified.
	TrustEmail bool
}

// Faults lists what is wrong with the configuration, by the names of its flags. The zero value is right: no provider.
func (c ProviderConfig) Faults() (faults []models.Fault) {
	if c.Issuer == "" && c.ClientID == "" && c.ClientSecret == "" && len(c.JoinDomains) == 0 {
		return nil
	}
	if !isSecure(c.Issuer) {
		faults = append(faults, models.Fault{Field: "--oidc-issuer", Message: "give the provider's https address, such as https://accounts.google.com"})
	}
	if c.ClientID == "" {
		faults = append(faults, models.Fault{Field: "--oidc-client-id", Message: "give the client ID that the provider issued for Referee"})
	}
	for _, domain := range c.JoinDomains {
		if !isEmail("qa@"+strings.TrimSpace(domain)) || strings.Contains(domain, "*") {
			faults = append(faults, models.Fault{Field: "--oidc-join-domains", Message: fmt.Sprintf("%q is no domain; write one such as shop.example", domain)})
		}
	}
	return faults
}

// isSecure allows plain HTTP only where it does not leave the machine.
func isSecure(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || models.Origin(address) == "" {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return parsed.Scheme == "https" || parsed.Hostname() == "localhost" || ip.IsLoopback()
}

// provider is asked for its endpoints on first use, so that its outage does not keep the server from starting.
type provider struct {
	ProviderConfig
	redirectURL string
	client      *http.Client
	discovered  atomic.Pointer[oidc.Provider]
}

// WithProvider returns use cases that also sign people in through a provider, unless the configuration is empty.
func (s *Service) WithProvider(config ProviderConfig, publicURL string) *Service {
	other := *s
	if config.Issuer != "" {
		other.provider = &provider{ProviderConfig: config, redirectURL: publicURL + CallbackPath, client: &http.Client{Timeout: 15 * time.Second}}
	}
	return &other
}

// ProviderName is the host of the identity provider, or empty if there is none.
func (s *Service) ProviderName() string {
	if s.provider == nil {
		return ""
	}
	_, host, _ := strings.Cut(models.Origin(s.provider.Issuer), "://")
	return host
}

// Handshake holds the secrets of one sign-in. The browser keeps them while it is at the provider.
type Handshake struct {
	State, Nonce, Verifier string
}

// StartSignIn returns the address at the provider to send a browser to.
func (s *Service) StartSignIn(ctx context.Context) (string, Handshake, error) {
	_, client, err := s.provider.discover(ctx)
	if err != nil {
		return "", Handshake{}, err
	}
	handshake := Handshake{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return client.AuthCodeURL(handshake.State, oidc.Nonce(handshake.Nonce), oauth2.S256ChallengeOption(handshake.Verifier)), handshake, nil
}

// FinishSignIn trades the provider's answer, which is the query of the callback, for a session.
func (s *Service) FinishSignIn(ctx context.Context, handshake Handshake, answer url.Values) (Session, error) {
	if !sameSecret(handshake.State, answer.Get("state")) {
		return Session{}, models.Errorf(models.ErrUnauthorized, "this sign-in has expired, or was started in another browser; start it again")
	}
	if refusal := answer.Get("error"); refusal != "" {
		return Session{}, models.Errorf(models.ErrUnauthorized, "the identity provider did not sign you in (%.60q); try again, or use a password", refusal)
	}
	who, err := s.provider.identify(ctx, handshake, answer.Get("code"))
	if err != nil {
		return Session{}, err
	}
	return s.admit(ctx, who)
}

func (p *provider) discover(ctx context.Context) (*oidc.Provider, oauth2.Config, error) {
	if p == nil {
		return nil, oauth2.Config{}, models.Errorf(models.ErrNotFound, "this server has no identity provider; sign in with a password")
	}
	found := p.discovered.Load()
	if found == nil {
		var err error
		if found, err = oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.Issuer); err != nil {
			return nil, oauth2.Config{}, because(err, models.ErrUnavailable, "the identity provider does not answer as it should; try again later, or use a password")
		}
		p.discovered.Store(found)
	}
	return found, oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: found.Endpoint(), RedirectURL: p.redirectURL,
		Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}, nil
}

func (p *provider) identify(ctx context.Context, handshake Handshake, code string) (identity, error) {
	const unproven = "the identity provider's answer could not be verified; start again, and if that fails too, see the server's log"
	found, client, err := p.discover(ctx)
	if err != nil {
		return identity{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := client.Exchange(ctx, code, oauth2.VerifierOption(handshake.Verifier))
	if err != nil {
		return identity{}, because(err, models.ErrUnauthorized, unproven)
	}
	signed, _ := tokens.Extra("id_token").(string)
	token, err := found.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, signed)
	if err != nil {
		return identity{}, because(err, models.ErrUnauthorized, unproven)
	}
	if !sameSecret(handshake.Nonce, token.Nonce) || token.Subject == "" {
		return identity{}, fmt.Errorf("%w: the ID token has the wrong nonce, or no subject", models.Errorf(models.ErrUnauthorized, unproven))
	}
	var who identity
	if err := token.Claims(&who); err != nil {
		return identity{}, because(err, models.ErrUnauthorized, unproven)
	}
	if who.Email != "" && who.verification() != nil || found.UserInfoEndpoint() == "" {
		return who, nil
	}
	// Some providers keep the address out of the ID token, and Okta whether it is verified.
	var told identity
	info, err := found.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err == nil && info.Subject == token.Subject {
		err = info.Claims(&told)
	}
	if err != nil && who.Email == "" {
		return identity{}, because(err, models.ErrUnauthorized, unproven)
	}
	// Its word is about the address that comes with it.
	if who.Email == "" || who.Email == told.Email {
		who.Email, who.Verified, who.Name = told.Email, told.Verified, cmp.Or(who.Name, told.Name)
	}
	return who, nil
}

func sameSecret(ours, theirs string) bool {
	return ours != "" && subtle.ConstantTimeCompare([]byte(ours), []byte(theirs)) == 1
}

// because keeps the cause for the log, beside a message for users.
func because(cause error, kind models.ErrorKind, message string) error {
	return fmt.Errorf("%w: %w", &models.Error{Kind: kind, Message: message}, cause)
}
