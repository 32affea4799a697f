package referee_test

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"referee/models"
	"referee/models/store"
	"referee/models/storetest"
	"referee/referee"
	"referee/referee/access"
	"referee/referee/evidence"
	"referee/referee/judge"
	"referee/referee/refereetest"
)

// What the dumps in releasesFolder hold. A released dump is never changed, so neither are these.
const (
	releasesFolder   = "testdata/releases"
	releasedKey      = "the key of the dumps of released data"
	releasedToken    = "referee_TOKENOFTHERELEASEDDUMPS234"
	releasedEmail    = "lead@shop.example"
	releasedPassword = "the lead's own password"
	releasedSecret   = "the shopper's password"
)

func releasedStates() map[string]models.State {
	return map[string]models.State{
		"Fixed": models.StateFixed, "Filed": models.StateFiled, "Queued": models.StateQueued, "Merged": models.StateMerged,
		"Dismissed": models.StateDismissed, "Suspect": models.StateSuspect, "Rejected": models.StateRejected,
		"Critical": models.StateQueued, "Reviewed": models.StateQueued, "Pending": models.StatePending,
	}
}

// orFail gives the value of a call that must succeed: orFail(call())(t).
func orFail[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestTheDataOfEveryReleaseStillOpens(t *testing.T) {
	t.Parallel()
	dumps := orFail(filepath.Glob(releasesFolder + "/*.sql"))(t)
	if len(dumps) == 0 {
		t.Fatal("there is no dump; run `make release-dump`")
	}
	for _, dump := range dumps {
		t.Run(filepath.Base(dump), func(t *testing.T) {
			url := storetest.EmptyURL(t)
			db, key := openDump(t, dump, url), orFail(referee.LoadKey("", releasedKey))(t)
			// It does no background work, which would call on the Jira and the webhook of the day of the dump.
			idle := orFail(referee.New(referee.Config{
				Store: db, Key: key, Evidence: orFail(evidence.NewFolder(t.TempDir()))(t), Logger: slog.New(slog.DiscardHandler),
			}))(t)
			findings := readReleasedFindings(t, db, idle)
			readReleasedProject(t, db, idle)
			readReleasedPeople(t, access.New(db))
			orFail(idle.ChangeProject(t.Context(), refereetest.Project, "lead", func(p *models.Project) { p.Jira, p.Notify = models.Jira{}, nil }))(t)
			carryOn(t, url, key, findings)
		})
	}
}

func openDump(t *testing.T, file, url string) *store.Store {
	conn := orFail(pgx.Connect(t.Context(), url))(t)
	defer conn.Close(t.Context())
	orFail(conn.Exec(t.Context(), string(orFail(os.ReadFile(file))(t))))(t)
	// The clock of whoever made the dump may have been ahead of ours.
	orFail(conn.Exec(t.Context(), "UPDATE public.river_job SET scheduled_at = least(scheduled_at, now())"))(t)
	db := orFail(store.Open(t.Context(), url))(t)
	t.Cleanup(func() { db.Close() })
	return db
}

func readReleasedFindings(t *testing.T, db *store.Store, service *referee.Service) map[string]models.Finding {
	ctx, all := t.Context(), models.FindingQuery{Project: refereetest.Project}
	findings := map[string]models.Finding{}
	for _, finding := range orFail(db.Findings(ctx, all))(t).Items {
		findings[finding.Title] = finding
		if len(orFail(db.History(ctx, finding.ID))(t)) == 0 || len(finding.Sources) == 0 || finding.Standing() != finding.State {
			t.Errorf("%s has lost its history, its sources or its standing: %+v", finding.Title, finding)
		}
		if runs := orFail(db.Runs(ctx, finding.ID))(t); len(runs) == 0 && finding.Code == nil {
			t.Errorf("%s has no run", finding.Title)
		}
		if text := orFail(service.TicketMarkdown(ctx, finding.ID))(t); !strings.Contains(text, finding.Title) {
			t.Errorf("the ticket of %s reads %s", finding.Title, text)
		}
	}
	counts := orFail(db.CountFindings(ctx, refereetest.Project))(t)
	for title, state := range releasedStates() {
		all.Search = title
		if rows := orFail(db.FindingRows(ctx, all))(t).Items; findings[title].State != state || counts[state] == 0 ||
			!slices.ContainsFunc(rows, func(row models.FindingRow) bool { return row.Title == title }) {
			t.Fatalf("%s is %q, one of %d, and a search for it gives %+v; want it %s", title, findings[title].State, counts[state], rows, state)
		}
	}
	if f := findings["Filed"]; f.Ticket.Key == "" || f.Decision.By != "reviewer" || f.K != 3 || len(f.Attempts) != 3 || f.Score.Value < 0.5 {
		t.Errorf("the filed finding is %+v", f)
	}
	if code := findings["Reviewed"].Code; code == nil || code.Place() != "store.go:7" {
		t.Errorf("the reviewed code is %+v", code)
	}
	if memories := orFail(db.Memories(ctx, refereetest.Project, ""))(t).Items; len(memories) != 1 || memories[0].Finding != findings["Dismissed"].ID {
		t.Errorf("the memory is %+v", memories)
	}
	if record := orFail(db.Record(ctx, refereetest.Project, findings["Filed"].Check.Rule))(t); record != (models.Record{Confirmed: 1, FalsePositive: 1}) {
		t.Errorf("the rule's record is %+v", record)
	}
	return findings
}

func readReleasedProject(t *testing.T, db *store.Store, service *referee.Service) {
	ctx := t.Context()
	current := orFail(db.Project(ctx, refereetest.Project))(t)
	if project := current.Project; project.Jira.Token != models.Masked || len(project.Notify) != 1 {
		t.Errorf("the project is %+v", project)
	}
	if changes := orFail(service.ProjectHistory(ctx, refereetest.Project, current.Version, 10))(t); len(changes) < 2 {
		t.Errorf("the project's history is %+v", changes)
	}
	if alerts := orFail(db.Alerts(ctx, models.AlertQuery{Project: refereetest.Project}))(t).Items; len(alerts) != 1 || len(alerts[0].Deliveries) == 0 {
		t.Errorf("the alerts are %+v", alerts)
	}
	if deploy := orFail(db.LatestDeploy(ctx, refereetest.Project))(t); deploy.Version != "v2" {
		t.Errorf("the deploy is %+v", deploy)
	}
	if samples := orFail(service.Samples(ctx, refereetest.Project))(t); len(samples) != 1 {
		t.Errorf("the samples are %+v", samples)
	}
}

func readReleasedPeople(t *testing.T, people *access.Service) {
	orFail(people.SignIn(t.Context(), releasedEmail, releasedPassword, "127.0.0.1"))(t)
	if got := orFail(people.ByToken(t.Context(), releasedToken))(t); got != (models.Principal{Name: "explorer", Role: models.RoleAgent, Project: refereetest.Project}) {
		t.Errorf("the token acts as %+v", got)
	}
}

// carryOn has the job that was waiting done, with the project's secrets, and sees that old findings still meet new ones.
func carryOn(t *testing.T, url string, key referee.Key, findings map[string]models.Finding) {
	replayer := &refereetest.Replayer{}
	replayer.Follow(func(_ context.Context, c judge.Case) models.Run {
		if got := c.Project.Accounts["shopper"].BasicAuth.Password; got != releasedSecret {
			t.Errorf("the account's password is %q", got)
		}
		return refereetest.Run("RRR")
	})
	h := refereetest.On(t, url, func(config *referee.Config) { config.Key, config.Replayer = key, replayer })
	if judged := h.Verdict(t, findings["Pending"].ID); judged.K != 3 {
		t.Errorf("the pending finding became %+v", judged.Verdict)
	}
	if again := h.Submit(t, refereetest.Bundle("Queued", "no-js-error")); again.ID != findings["Queued"].ID {
		t.Errorf("a repeat became finding %d", again.ID)
	}
	if again := h.Judged(t, refereetest.Bundle("Dismissed", "no-js-error")); again.Reason != models.ReasonMemory {
		t.Errorf("a dismissed bug came back as %+v", again.Verdict)
	}
}
