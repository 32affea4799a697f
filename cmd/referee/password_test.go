package main

import (
	"strings"
	"testing"

	"referee/models"
	"referee/models/store"
	"referee/models/storetest"
	"referee/referee/access"
)

func TestPasswordResetLetsALockedOutPersonIn(t *testing.T) {
	const email = "qa@shop.example"
	url := storetest.URL(t)
	db, err := store.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	people := access.New(db)
	if _, err := people.Invite(t.Context(), models.User{Name: "QA", Email: email, Role: models.RoleLead}, true); err != nil {
		t.Fatal(err)
	}
	for range 11 {
		_, err = people.SignIn(t.Context(), email, "forgotten", "here")
	}
	if models.KindOf(err) != models.ErrRateLimited {
		t.Fatalf("not locked out: %v", err)
	}

	got := runCommand(t, "", "password", "reset", "QA@shop.example", "--database-url", url)
	if _, err := people.SignIn(t.Context(), email, strings.TrimSuffix(got.stdout, "\n"), "here"); err != nil {
		t.Errorf("the command gave %+v: %v", got, err)
	}
	if got := runCommand(t, "", "password", "reset", "nobody@shop.example", "--database-url", url); got.stdout != "" || !strings.Contains(got.stderr, "nobody here has") {
		t.Errorf("for a stranger it gave %+v", got)
	}
}
