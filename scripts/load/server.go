package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"referee/scripts/internal/running"
)

// server is a `referee serve` that replays nothing, and a client that is signed in to it.
type server struct {
	process    *exec.Cmd
	url, token string
	client     *http.Client
	db         *pgx.Conn
}

func startServer(ctx context.Context, binary, data, databaseURL, token string) (*server, error) {
	process := exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--workers", "0", "--log-level", "warn",
		"--data", data, "--database-url", databaseURL)
	// No REFEREE_* variable may point it at anything real.
	process.Env, process.Stderr = []string{}, os.Stderr
	address, err := running.Start(process)
	if err != nil {
		return nil, err
	}
	jar, _ := cookiejar.New(nil) // It never fails.
	s := &server{
		process: process, url: address, token: token,
		client: &http.Client{Jar: jar, Transport: &http.Transport{MaxIdleConnsPerHost: submitters}},
	}
	signIn := url.Values{"email": {leadEmail}, "password": {leadPassword}}
	if err := s.send(ctx, request{path: "/sign-in", body: signIn.Encode(), shows: "/sign-out"}); err != nil {
		running.Stop(process)
		return nil, err
	}
	return s, nil
}

// request is a POST if it has a body and no method. Its answer must show a text, so that no error or empty page passes for a quick one.
type request struct {
	method, path, body, shows string
}

func (s *server) send(ctx context.Context, r request) error {
	method := http.MethodGet
	if r.body != "" {
		method = http.MethodPost
	}
	made, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, method), s.url+r.path, strings.NewReader(r.body))
	if err != nil {
		return err
	}
	if strings.HasPrefix(r.path, "/api/") {
		made.Header.Set("Authorization", "Bearer "+s.token)
	} else {
		made.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := s.client.Do(made)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	// The token has the default rate, and any time that this costs is measured too.
	if seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")); response.StatusCode == http.StatusTooManyRequests && seconds > 0 {
		time.Sleep(time.Duration(seconds) * time.Second)
		return s.send(ctx, r)
	}
	if err == nil && (response.StatusCode > http.StatusAccepted || !strings.Contains(string(answer), r.shows)) {
		err = fmt.Errorf("%s %s answered %d, and should show %q: %.500s", method, r.path, response.StatusCode, r.shows, answer)
	}
	return err
}

// peakMegabytes is the most resident memory that the process has had.
func (s *server) peakMegabytes() (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if peak == nil {
		return 0, errors.Join(errors.New("the server's memory can be read only on Linux"), err)
	}
	kibibytes, err := strconv.ParseFloat(string(peak[1]), 64)
	return kibibytes * 1024 / 1e6, err
}
