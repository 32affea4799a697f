//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/sync/errgroup"

	"referee/referee/replay/internal/chromium"
)

const floorProof = "loaded\n"

// openContexts does the least that any replayer must: a fresh context and one page load for each attempt.
func openContexts(binary, address string) error {
	ctx := context.Background()
	browser, err := chromium.Launch(ctx, binary)
	if err != nil {
		return err
	}
	defer browser.Close()
	var group errgroup.Group
	group.SetLimit(3 * runtime.GOMAXPROCS(0))
	for range batchAttempts {
		group.Go(func() error { return openOne(ctx, browser, address) })
	}
	return group.Wait()
}

func openOne(ctx context.Context, browser *chromium.Browser, address string) error {
	tab := bareTab{opened: make(chan chromium.Session, 1), loaded: make(chan struct{}, 2)}
	fresh, err := browser.NewContext(ctx, "", "", tab)
	if err != nil {
		return err
	}
	defer fresh.Close()
	if err := fresh.OpenTab(ctx, 1280, 720); err != nil {
		return err
	}
	session := <-tab.opened
	if err := (proto.PageEnable{}).Call(session); err != nil {
		return err
	}
	if _, err := (proto.PageNavigate{URL: address}).Call(session); err != nil {
		return err
	}
	<-tab.loaded
	fmt.Print(floorProof)
	return nil
}

type bareTab struct {
	opened chan chromium.Session
	loaded chan struct{}
}

func (t bareTab) Attached(session chromium.Session, _ chromium.Target) { t.opened <- session }

func (t bareTab) Detached(proto.TargetSessionID) {}

func (t bareTab) Event(_ proto.TargetSessionID, method string, _ json.RawMessage) {
	if method == "Page.loadEventFired" {
		t.loaded <- struct{}{}
	}
}
