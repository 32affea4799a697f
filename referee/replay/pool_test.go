package replay_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"testing"

	"referee/models"
	"referee/referee/replay"
)

func ownPool(t *testing.T) *replay.Pool {
	t.Helper()
	own, err := replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(own.Close)
	return own
}

func TestABrowserThatDiesOrHangsIsOurErrorAndIsReplaced(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"dies": syscall.SIGKILL, "hangs": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			own := ownPool(t)
			group := own.ProcessGroup()
			strike := sync.OnceFunc(func() { _ = syscall.Kill(-group, signal) })
			shop := serve(t, routes{"/": page(`<img src="/strike">`), "/strike": func(http.ResponseWriter, *http.Request) { strike() }})
			job := jobFor(t, models.NewProject(shop.URL), steps(`out == ""`, "goto /"))
			for _, want := range []models.Result{models.ResultError, models.ResultReproduced} {
				if got, err := own.Replay(t.Context(), job); err != nil || got.Attempt.Result != want {
					t.Fatalf("got %+v and %v, want %s", got.Attempt, err, want)
				}
			}
		})
	}
}

func TestAPageThatHangsIsBlocked(t *testing.T) {
	hang := onClick(`for (const stuck = new XMLHttpRequest;;) { stuck.open('GET', '/never', false); stuck.send() }`, routes{"/never": never})
	hang.blocks = "stopped responding"
	playScenes(t, map[string]scene{"in a click": hang})
}

const holdBrowserVariable = "REPLAY_TEST_HOLD_BROWSER"

// holdBrowser makes the test binary a program that has a browser open until it is killed.
func holdBrowser() {
	own, err := replay.NewPool(replay.Config{Browser: os.Getenv("REFEREE_BROWSER")})
	if err != nil {
		os.Exit(1)
	}
	fmt.Println(own.ProcessGroup())
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

func TestNothingOutlivesAKilledParent(t *testing.T) {
	t.Parallel()
	// Every descendant inherits this pipe, so its end says that the last of them has gone.
	ended, inherited, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), holdBrowserVariable+"=1", "TMPDIR="+folder)
	parent.ExtraFiles = []*os.File{nil, nil, inherited}
	_, _ = parent.StdinPipe()
	output, _ := parent.StdoutPipe()
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	inherited.Close()
	var group int
	if _, err := fmt.Fscan(output, &group); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(folder); len(files) == 0 {
		t.Fatal("the browser has no folder to leave behind")
	}
	// A browser that is stopped cannot notice that its pipe has closed.
	_ = syscall.Kill(-group, syscall.SIGSTOP)
	_ = parent.Process.Kill()
	_ = parent.Wait()
	_, _ = io.Copy(io.Discard, ended)
	if files, _ := os.ReadDir(folder); len(files) > 0 {
		t.Errorf("%s was left behind", files[0].Name())
	}
}

func TestABrowserThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	broken := t.TempDir() + "/browser"
	if err := os.WriteFile(broken, []byte("#!/bin/sh\necho 'libnss3.so is missing' >&2\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	own, err := replay.NewPool(replay.Config{Browser: broken})
	if err != nil {
		t.Fatal(err)
	}
	defer own.Close()
	got, _ := own.Replay(t.Context(), replay.Job{})
	requireStopped(t, got.Attempt, models.ResultError, "libnss3.so is missing")
}
