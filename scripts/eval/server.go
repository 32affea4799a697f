package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"referee/scripts/internal/running"
)

// server is a `referee serve` of its own, with a private database in a temporary folder.
type server struct {
	process          *exec.Cmd
	data, url, token string
}

func startServer(ctx context.Context, binary string) (*server, error) {
	data, err := os.MkdirTemp("", "referee-eval-")
	if err != nil {
		return nil, err
	}
	s := &server{data: data}
	if err := s.start(ctx, binary); err != nil {
		return nil, errors.Join(fmt.Errorf("starting %s: %w", binary, err), s.stop())
	}
	return s, nil
}

func (s *server) start(ctx context.Context, binary string) error {
	// The empty URL overrides a REFEREE_DATABASE_URL, so that no real database gets the findings.
	storage := []string{"--data", s.data, "--database-url", ""}
	var log bytes.Buffer
	process := exec.Command(binary, append([]string{"serve", "--listen", "127.0.0.1:0", "--public-url", ""}, storage...)...)
	process.Stderr = &log
	url, err := running.Start(process)
	if err != nil {
		return fmt.Errorf("%w: %s", err, &log)
	}
	s.process, s.url = process, url
	token, err := exec.CommandContext(ctx, binary, append([]string{"token", "create", "--role", "lead", "--name", "eval"}, storage...)...).Output()
	s.token = strings.TrimSpace(string(token))
	return err
}

func (s *server) stop() error {
	if s.process != nil {
		running.Stop(s.process)
	}
	return os.RemoveAll(s.data)
}

// send makes a request to a path below /api/v1. A refusal is an error of the type refusal.
func (s *server) send(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+"/api/v1"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %w", method, path, refusal{response.StatusCode, string(answer)})
	}
	return answer, err
}

type refusal struct {
	status int
	body   string
}

func (r refusal) Error() string { return fmt.Sprintf("answered %d: %s", r.status, r.body) }

// ask is send for an answer in JSON.
func ask[Answer any](ctx context.Context, s *server, method, path string, body []byte) (answer Answer, err error) {
	data, err := s.send(ctx, method, path, body)
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	return answer, err
}
