package admin

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"time"

	"referee/cmd/referee/internal/server"
	"referee/models"
	"referee/referee/replay"
)

// checkBrowser makes a real attempt on a page of its own, since a browser that is installed may still be unable to run.
func checkBrowser(ctx context.Context) (string, error) {
	path, err := replay.FindBrowser(os.Getenv("REFEREE_BROWSER"))
	if err != nil {
		return "", err
	}
	listener, err := server.Listen(ctx, "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	site := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>Referee</title><p>A page to try the browser on")
	})}
	go func() { _ = site.Serve(listener) }() // If it fails, so does the attempt.
	defer site.Close()
	pool, err := replay.NewPool(replay.Config{Browser: path, Slots: 1})
	if err != nil {
		return "", err
	}
	defer pool.Close()

	recording, err := pool.Replay(ctx, replay.Job{
		Project:      models.NewProject(server.LocalURL(listener)),
		Check:        models.Check{Bundle: models.Bundle{Steps: []models.Step{{Action: models.ActionGoto, URL: "/"}}}},
		IsThirdParty: func(string) bool { return false },
		Rule:         func(models.PageState) replay.Ruling { return replay.Ruling{Result: models.ResultHeld} },
	})
	if err == nil && recording.Attempt.Result != models.ResultHeld {
		err = fmt.Errorf("%s could not replay a page (%s); install it again, or name another with REFEREE_BROWSER", path, recording.Attempt.Message)
	}
	return path + " replayed a page", err
}
