package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"referee/cmd/referee/internal/cli"
	"referee/models"
	"referee/models/storetest"
)

func runCommand(t *testing.T, stdin string, args ...string) checked {
	// A serve that should have failed would otherwise run for ever.
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	code := run(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return checked{code, stdout.String(), stderr.String()}
}

// serving is a run of referee serve that has printed its address and the first lead's link.
type serving struct {
	url, link string
	// stop interrupts it, and returns its log.
	stop func() string
}

func startServe(t *testing.T, args ...string) serving {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	output, stdout := io.Pipe()
	var log bytes.Buffer
	var code int
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stdout.Close()
		code = run(ctx, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...), nil, stdout, &log)
	}()
	s := serving{stop: func() string {
		interrupt()
		output.Close()
		if <-ended; code != 0 {
			t.Errorf("serve exited with %d: %s", code, &log)
		}
		return log.String()
	}}
	t.Cleanup(func() { s.stop() })

	lines := bufio.NewScanner(output)
	for _, address := range []*string{&s.url, &s.link} {
		if !lines.Scan() {
			t.Fatal("serve ended before it was ready")
		}
		*address = regexp.MustCompile(`https?://\S+`).FindString(lines.Text())
	}
	return s
}

func createToken(t *testing.T, args ...string) string {
	t.Helper()
	got := runCommand(t, "", append([]string{"token", "create", "--name", "explorer"}, args...)...)
	if got.code != 0 || got.stderr != "" || !regexp.MustCompile(`^referee_\w+\n$`).MatchString(got.stdout) {
		t.Fatalf("token create gave %+v, want only a token", got)
	}
	return strings.TrimSpace(got.stdout)
}

func TestServeKeepsFindingsAcrossStartsAndJudgesThem(t *testing.T) {
	t.Chdir(t.TempDir())
	writeInput(t, "project.yaml", "name: Shop\nbase_url: "+priceSite(t, nil))
	lead := createToken(t, "--role", "lead", "--project", "shop", "--data", "data")
	t.Setenv("REFEREE_DATA", "data")
	t.Setenv("REFEREE_WORKERS", "0")
	t.Setenv("REFEREE_TOKEN", lead)
	browser := os.Getenv("REFEREE_BROWSER")
	t.Setenv("REFEREE_BROWSER", "no-such-browser")

	first := startServe(t, "--log-level", "debug")
	t.Setenv("REFEREE_URL", first.url)
	if got := runCommand(t, "", "apply", "shop", "project.yaml"); got.code != 0 {
		t.Fatalf("apply gave %+v", got)
	}
	if got := runCommand(t, "", "serve", "--listen", "127.0.0.1:0"); got.code != cli.ExitFailed || !strings.Contains(got.stderr, "another referee") {
		t.Errorf("a second server on the folder gave %+v", got)
	}
	agent := createToken(t, "--role", "agent")
	t.Setenv("REFEREE_TOKEN", agent)
	if got := runCommand(t, priceBundle("Free rake", "0"), "submit", "shop", "-"); got.stdout != first.url+"/findings/1  pending  Free rake\n" {
		t.Fatalf("submit gave %+v", got)
	}
	page, err := http.Get(first.link)
	if err != nil {
		t.Fatal(err)
	}
	if page.Body.Close(); page.StatusCode != http.StatusOK {
		t.Errorf("the first lead's link answers %d", page.StatusCode)
	}
	_, key, _ := strings.Cut(first.link, "key=")
	log := first.stop()
	if !strings.Contains(log, "path=/first-lead") || strings.Contains(log, key) || strings.Contains(log, lead) || strings.Contains(log, agent) {
		t.Errorf("the log should have the requests and none of their secrets:\n%s", log)
	}

	t.Setenv("REFEREE_BROWSER", browser)
	second := startServe(t, "--workers", "2")
	_, answer := ask(t, http.DefaultClient, http.MethodGet, second.url+"/api/v1/findings/1?wait=2m", "", "Authorization", "Bearer "+agent)
	var finding models.Finding
	err = json.Unmarshal([]byte(answer), &finding)
	if err != nil || finding.State != models.StateQueued || finding.K != 3 || finding.Attempts[0].Evidence.Screenshot == "" {
		t.Errorf("after a restart the finding is %+v (%v), want it queued at 3 of 3 with a screenshot", finding, err)
	}
}

func TestServeLinksToItsPublicURL(t *testing.T) {
	s := startServe(t, "--workers", "0", "--data", t.TempDir(), "--database-url", storetest.EmptyURL(t), "--public-url", "https://Referee.example/")
	if s.url != "https://referee.example" || !strings.HasPrefix(s.link, "https://referee.example/first-lead?key=") {
		t.Errorf("it printed %q and %q, want both at the public URL", s.url, s.link)
	}
}

func TestServeSaysWhatIsWrongInOneLine(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	file := filepath.Join(t.TempDir(), "file")
	writeInput(t, file, "")
	noDatabase := fmt.Sprintf("postgres://sam:hunter2@/referee?host=%s", t.TempDir())

	for _, test := range []struct {
		name, variable string
		args           []string
		code           int
		says           string
	}{
		{"a taken port", "", []string{"--listen", taken.Addr().String()}, cli.ExitFailed, taken.Addr().String() + " is in use"},
		{"no port", "", []string{"--listen", ""}, cli.ExitBadInput, "has no port"},
		{"a missing browser", "REFEREE_BROWSER=no-such-browser", []string{"--workers", "1"}, cli.ExitFailed, "no-such-browser"},
		{"an unreachable database", "", []string{"--database-url", noDatabase}, cli.ExitFailed, "cannot reach the database"},
		{"an unreadable database URL", "REFEREE_DATABASE_URL=postgres://sam:hunter2@:x:y", nil, cli.ExitBadInput, "postgres://USER"},
		{"a file as the data folder", "", []string{"--data", file}, cli.ExitFailed, "--data"},
		{"a bad variable", "REFEREE_LOG_LEVEL=loud", nil, cli.ExitBadInput, "REFEREE_LOG_LEVEL"},
		{"a path in the public URL", "", []string{"--public-url", "https://shop.example/referee"}, cli.ExitBadInput, "no path"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if name, value, set := strings.Cut(test.variable, "="); set {
				t.Setenv(name, value)
			}
			got := runCommand(t, "", append([]string{"serve", "--listen", "127.0.0.1:0", "--workers", "0", "--data", t.TempDir()}, test.args...)...)
			if got.code != test.code || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 ||
				!strings.Contains(got.stderr, test.says) || strings.Contains(got.stderr, "hunter2") {
				t.Errorf("got %+v, want %d and one line with %q", got, test.code, test.says)
			}
		})
	}
}
