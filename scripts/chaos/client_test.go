//go:build chaos

package chaos

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"referee/models"
)

const projectPath = "/api/v1/projects/shelves"

// send makes a request as a careful client does: again and again, under one key, until the server is able to answer.
func (m *team) send(method, path, key string, body []byte) ([]byte, error) {
	var failure error
	for began := time.Now(); time.Since(began) < patience && m.t.Context().Err() == nil; time.Sleep(250 * time.Millisecond) {
		status, answer, err := m.sendOnce(method, path, key, body)
		if failure = err; err == nil {
			if status < http.StatusBadRequest {
				return answer, nil
			}
			if failure = fmt.Errorf("answered %d: %s", status, answer); status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
				break
			}
		}
	}
	return nil, fmt.Errorf("%s %s: %w", method, path, failure)
}

func (m *team) sendOnce(method, path, key string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(m.t.Context(), method, "http://"+m.listen+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+m.token)
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

// submit reports that a shelf's stock is below zero. The finding's title is the shelf's name.
func (m *team) submit(shelf string) (finding models.Finding, err error) {
	bundle := fmt.Sprintf(`{"title": %q, "rule": "in-stock", "steps": ["goto /shelves/%s"]}`, shelf, shelf)
	answer, err := m.send(http.MethodPost, projectPath+"/findings", shelf, []byte(bundle))
	if err == nil {
		err = json.Unmarshal(answer, &finding)
	}
	return finding, err
}

func (m *team) finding(id int64) (finding models.Finding) {
	answer, err := m.send(http.MethodGet, fmt.Sprint("/api/v1/findings/", id), "", nil)
	must(m.t, err)
	must(m.t, json.Unmarshal(answer, &finding))
	return finding
}

// count runs a query for one number. While PostgreSQL recovers, it waits.
func (m *team) count(query string) (number int) {
	await(m.t, "an answer from PostgreSQL", func() bool { return m.db.QueryRowContext(m.t.Context(), query).Scan(&number) == nil })
	return number
}
