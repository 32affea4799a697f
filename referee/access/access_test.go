package access_test

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"referee/models"
	"referee/models/store"
	"referee/models/storetest"
	"referee/referee/access"
)

func lead() access.NewUser {
	return access.NewUser{Email: "lead@shop.example", Name: "The lead", Password: "caf\u00e9 au lait"}
}

// fixture is the use cases on a fresh database, with a clock that the test moves.
type fixture struct {
	*access.Service
	now time.Time
	url string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{now: time.Now(), url: storetest.URL(t)}
	db := must(store.Open(t.Context(), f.url))(t)
	t.Cleanup(func() { db.Close() })
	f.Service = access.New(db.WithClock(func() time.Time { return f.now }))
	return f
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func wantKind(t *testing.T, what string, err error, kind models.ErrorKind) {
	t.Helper()
	if models.KindOf(err) != kind {
		t.Errorf("%s: got %v, want an error of the kind %s", what, err, kind)
	}
}

func wantFaults(t *testing.T, err error, fields ...string) {
	t.Helper()
	var got []string
	if invalid, ok := errors.AsType[*models.Error](err); ok {
		for _, fault := range invalid.Faults {
			got = append(got, fault.Field)
		}
	}
	if !slices.Equal(got, fields) {
		t.Errorf("got %v, want faults in %v", err, fields)
	}
}

func keyOf(link string) string {
	_, key, _ := strings.Cut(link, "?key=")
	return key
}

func TestOnlyOneFirstLeadIsCreated(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	keys := []string{keyOf(must(f.FirstLeadLink(ctx))(t)), keyOf(must(f.FirstLeadLink(ctx))(t))}

	_, err := f.CreateFirstLead(ctx, "guess", lead())
	wantKind(t, "a wrong key", err, models.ErrForbidden)
	_, err = f.UseSignInLink(ctx, keys[0])
	wantKind(t, "the key as that of a sign-in link", err, models.ErrUnauthorized)
	_, err = f.CreateFirstLead(ctx, keys[0], access.NewUser{Email: "lead\x00@shop.example", Name: "a\nb", Password: "short"})
	wantFaults(t, err, "name", "email", "password")

	sessions := make([]access.Session, len(keys))
	var racers sync.WaitGroup
	for i, key := range keys {
		racers.Go(func() {
			person := lead()
			person.Email = fmt.Sprintf("lead%d@shop.example", i)
			sessions[i], _ = f.CreateFirstLead(ctx, key, person)
		})
	}
	racers.Wait()
	sessions = slices.DeleteFunc(sessions, func(s access.Session) bool { return s.Secret == "" })
	if len(sessions) != 1 {
		t.Fatalf("%d leads were created, want 1", len(sessions))
	}
	if who := must(f.BySession(ctx, sessions[0].Secret))(t); who != (models.Principal{Name: "The lead", Role: models.RoleLead, UserID: 1}) {
		t.Errorf("signed in as %+v, want the lead", who)
	}
	if must(f.NeedsFirstLead(ctx))(t) {
		t.Error("a first lead is still needed")
	}
	wantKind(t, "a link made later", f.CheckFirstLeadLink(ctx, keyOf(must(f.FirstLeadLink(ctx))(t))), models.ErrForbidden)
}

func TestSignInLinkWorksOnce(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	guest := models.User{Email: "demo@shop.example", Name: "Demo", Role: models.RoleLead}
	first, second := keyOf(must(f.SignInLink(ctx, guest))(t)), keyOf(must(f.SignInLink(ctx, guest))(t))

	wantKind(t, "the key as that of the first lead", f.CheckFirstLeadLink(ctx, first), models.ErrForbidden)
	session := must(f.UseSignInLink(ctx, first))(t)
	if who := must(f.BySession(ctx, session.Secret))(t); who.Name != "Demo" {
		t.Errorf("signed in as %+v, want Demo", who)
	}
	_, err := f.UseSignInLink(ctx, first)
	wantKind(t, "a second use", err, models.ErrUnauthorized)
	_, err = f.SignIn(ctx, guest.Email, "", "192.0.2.1")
	wantKind(t, "no password for an account that has none", err, models.ErrUnauthorized)
	if !must(f.NeedsFirstLead(ctx))(t) {
		t.Error("a lead who has no password counts as the first lead")
	}

	unused := keyOf(must(f.FirstLeadLink(ctx))(t))
	f.now = f.now.Add(24 * time.Hour)
	_, err = f.UseSignInLink(ctx, second)
	wantKind(t, "a day-old sign-in link", err, models.ErrUnauthorized)
	wantKind(t, "a day-old link for the first lead", f.CheckFirstLeadLink(ctx, unused), models.ErrForbidden)
}

func TestSessionsEndBySignOutOrAge(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	must(f.AddUser(ctx, lead(), models.RoleReviewer))(t)
	_, err := f.AddUser(ctx, lead(), models.RoleViewer)
	wantKind(t, "the same email address again", err, models.ErrConflict)

	left := must(f.SignIn(ctx, " Lead@Shop.example ", "cafe\u0301 au lait", "192.0.2.1"))(t)
	kept := must(f.SignIn(ctx, lead().Email, lead().Password, "192.0.2.1"))(t)
	if err := f.SignOut(ctx, left.Secret); err != nil {
		t.Fatal(err)
	}
	_, err = f.BySession(ctx, left.Secret)
	wantKind(t, "after signing out", err, models.ErrUnauthorized)
	must(f.BySession(ctx, kept.Secret))(t)
	f.now = f.now.Add(30 * 24 * time.Hour)
	_, err = f.BySession(ctx, kept.Secret)
	wantKind(t, "after 30 days", err, models.ErrUnauthorized)
}

func TestFailedSignInsAreLimited(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	must(f.AddUser(ctx, lead(), models.RoleLead))(t)
	must(f.SignIn(ctx, lead().Email, lead().Password, "192.0.2.1"))(t)
	for i := range 10 {
		_, err := f.SignIn(ctx, lead().Email, "wrong", fmt.Sprint("192.0.2.", i))
		wantKind(t, "a wrong password", err, models.ErrUnauthorized)
	}
	f.now = f.now.Add(5 * time.Minute)
	_, err := f.SignIn(ctx, lead().Email, lead().Password, "192.0.2.99")
	if refusal, ok := errors.AsType[*models.Error](err); !ok || refusal.Kind != models.ErrRateLimited || refusal.RetryAfter != 10*time.Minute {
		t.Errorf("the 11th try gave %#v, want a rate limit with 10 minutes left", err)
	}
	_, err = f.SignIn(ctx, "other\x00\xff@shop.example", "wrong", "192.0.2.99")
	wantKind(t, "somebody else meanwhile", err, models.ErrUnauthorized)

	for range 100 {
		_, _ = f.SignIn(ctx, lead().Email, "wrong", "198.51.100.1")
	}
	_, err = f.SignIn(ctx, "third@shop.example", "wrong", "198.51.100.1")
	wantKind(t, "the 101st try from one address", err, models.ErrRateLimited)

	f.now = f.now.Add(10 * time.Minute)
	must(f.SignIn(ctx, lead().Email, lead().Password, "192.0.2.1"))(t)
}

func TestTokens(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	agent := models.Principal{Name: "explorer", Role: models.RoleAgent, Project: "not-yet"}
	token := must(f.CreateToken(ctx, agent))(t)
	if who := must(f.ByToken(ctx, token))(t); who != agent {
		t.Errorf("the token acts as %+v, want %+v", who, agent)
	}
	_, err := f.ByToken(ctx, token+"x")
	wantKind(t, "another token", err, models.ErrUnauthorized)
	_, err = f.CreateToken(ctx, models.Principal{Name: " ", Role: "admin", Project: "Garden Shop"})
	wantFaults(t, err, "name", "role", "project")
}

func TestNoSecretIsStored(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	user := must(f.AddUser(ctx, lead(), models.RoleLead))(t)
	secrets := []string{
		lead().Password,
		must(f.SignIn(ctx, lead().Email, lead().Password, "192.0.2.1"))(t).Secret,
		must(f.CreateToken(ctx, user.Principal()))(t),
		keyOf(must(f.SignInLink(ctx, user))(t)),
	}
	db := must(sql.Open("pgx", f.url))(t)
	defer db.Close()
	var stored string
	err := db.QueryRow("SELECT concat(u, s, t, l) FROM users u, sessions s, tokens t, one_time_links l").Scan(&stored)
	if err != nil || !strings.Contains(stored, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Fatalf("read %q (%v), want rows with an argon2id hash", stored, err)
	}
	for _, secret := range secrets {
		if strings.Contains(stored, secret) || strings.Contains(stored, fmt.Sprintf("%x", secret)) {
			t.Errorf("the database holds the secret %q", secret)
		}
	}
}
