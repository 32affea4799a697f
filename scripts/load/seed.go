package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"referee/models"
	"referee/models/store"
	"referee/referee"
	"referee/referee/access"
	"referee/referee/evidence"
	"referee/referee/refereetest"
)

const (
	project      = "shop"
	leadEmail    = "lead@shop.example"
	leadPassword = "only for the benchmark"
)

//go:embed multiply.sql
var multiply string

// bundle is a finding that repeats no other. By its number it has a rule, or claims values too, or has its own condition.
func bundle(name string, number int) string {
	const prices = `"observe": {"prices": {"selector": ".price", "as": "numbers"}}`
	checks := []string{
		`"rule": "no-js-error"`,
		`"rule": "price-above-zero", ` + prices + `, "observed": {"prices": [12, 0, 30]}`,
		`"condition": "prices are non-decreasing", ` + prices,
		`"rule": "no-server-error"`,
	}
	return fmt.Sprintf(`{"title": "The listing is wrong for %s", "source": "finder-%d", "steps": ["goto /category/%[1]s",
		"click [data-testid=sort]", "select \"Lowest price\""], %[3]s}`, name, number%5, checks[number%len(checks)])
}

// seed takes a few findings the whole way with scripted replays, and has SQL multiply them. It returns a lead's token.
func seed(ctx context.Context, data, databaseURL string, size int) (token string, err error) {
	db, err := store.Open(ctx, databaseURL)
	if err != nil {
		return "", err
	}
	defer db.Close()
	if err := storeOriginals(ctx, db, data); err != nil {
		return "", err
	}
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	// The last two are what autovacuum and time would have seen to.
	for _, statement := range []string{fmt.Sprint("SET load.size = ", size), multiply, "VACUUM ANALYZE", "CHECKPOINT"} {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return "", fmt.Errorf("multiplying the findings: %w", err)
		}
	}
	people := access.New(db)
	if _, err := people.AddUser(ctx, access.NewUser{Email: leadEmail, Name: "Lead", Password: leadPassword}, models.RoleLead); err != nil {
		return "", err
	}
	return people.CreateToken(ctx, models.Principal{Name: "load", Role: models.RoleLead})
}

func storeOriginals(ctx context.Context, db *store.Store, data string) error {
	replayer := &refereetest.Replayer{}
	files, filesErr := evidence.NewFolder(filepath.Join(data, "evidence"))
	key, keyErr := referee.LoadKey(data, "")
	if err := errors.Join(filesErr, keyErr); err != nil {
		return err
	}
	service, err := referee.New(referee.Config{
		Store: db, Evidence: files, Key: key, Workers: 1, Replayer: replayer, Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return err
	}
	if _, err := service.ApplyProject(ctx, project, models.NewProject(refereetest.BaseURL), "lead"); err != nil {
		return err
	}
	working, stop := context.WithCancel(ctx)
	var workers errgroup.Group
	workers.Go(func() error { return service.Work(working) })
	err = judgeOriginals(ctx, service, replayer)
	stop()
	return errors.Join(err, workers.Wait())
}

// judgeOriginals makes 21 findings, a number that shares no factor with those by which multiply.sql varies the copies.
func judgeOriginals(ctx context.Context, service *referee.Service, replayer *refereetest.Replayer) error {
	var reproduced []int64
	for i := range 21 {
		marks := []string{"RRR", "HHH", "RRR", "RHH", "RRR", "HHH", "BBB"}[i%7]
		replayer.Always(marks)
		report := referee.Report{Project: project, Actor: "load", Body: []byte(bundle(fmt.Sprintf("original%dx", i+1), i))}
		finding, err := service.Submit(ctx, report)
		if err == nil {
			finding, err = service.AwaitVerdict(ctx, finding.ID, time.Minute)
		}
		if err != nil {
			return err
		}
		if finding.Replaying {
			return fmt.Errorf("finding %d got no verdict", finding.ID)
		}
		if marks == "RRR" && finding.State != models.StateMerged {
			reproduced = append(reproduced, finding.ID)
		}
	}
	// The last ones, so that the first stays in the queue.
	for i, choice := range []models.Choice{models.ChoiceApprove, models.ChoiceApprove, models.ChoiceFalsePositive, models.ChoiceApprove} {
		if _, err := service.Decide(ctx, reproduced[len(reproduced)-1-i], models.Decision{Choice: choice, By: "Lead"}); err != nil {
			return err
		}
	}
	return nil
}
