package replay_test

import (
	"runtime"
	"strings"
	"testing"

	"referee/models"
)

func TestAPageThatHarmsItsBrowserHarmsOnlyItsOwnAttempt(t *testing.T) {
	t.Parallel()
	own := ownPool(t)
	browser := own.ProcessGroup()
	for _, c := range []struct{ script, blocks, onlyOn string }{
		{script: `new Worker(window.URL.createObjectURL(new Blob(['for (;;) console.log(Math.random())'])))`, blocks: "its workers logged"},
		{script: `for (let i = 0; i < 200; i++) window.open('/quiet')`, blocks: "more than 20 tabs"},
		{script: `for (const kept = []; ; ) kept.push(new Uint8Array(1 << 25).fill(1))`, blocks: "limit of 1024 MiB", onlyOn: "linux"},
	} {
		if c.onlyOn != "" && c.onlyOn != runtime.GOOS {
			continue
		}
		shop := serve(t, routes{"/": page(`<button onclick="` + c.script + `">Go</button>`), "/quiet": page("")})
		project := models.NewProject(shop.URL)
		harmful, err := own.Replay(t.Context(), jobFor(t, project, steps(`out == ""`, "goto /", "click button", "wait_for text=never")))
		if err != nil {
			t.Fatal(err)
		}
		requireStopped(t, harmful.Attempt, models.ResultBlocked, c.blocks)
		next, err := own.Replay(t.Context(), jobFor(t, project, steps(`out == ""`, "goto /quiet")))
		if err != nil || next.Attempt.Result != models.ResultReproduced || own.ProcessGroup() != browser {
			t.Fatalf("after %s the next attempt got %+v and %v, or another browser", c.script, next.Attempt, err)
		}
	}
}

func TestAPagesAddressAndTitleAreCut(t *testing.T) {
	t.Parallel()
	shop := serve(t, routes{"/": page(`<script>location.hash = document.title = 'a'.repeat(1_500_000)</script>`)})
	got := record(t, jobFor(t, models.NewProject(shop.URL), steps(`out == ""`, "goto /"))).Attempt
	if got.Result != models.ResultReproduced || !strings.Contains(got.URL, "#aaa") || len(got.URL)+len(got.Title) > 2*models.LongestAddress {
		t.Errorf("got %s with an address of %d bytes and a title of %d", got.Result, len(got.URL), len(got.Title))
	}
}
