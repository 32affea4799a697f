package trackertest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// Person uses the part of the API that GitHub and Gitea share, with none of Referee's code.
type Person struct {
	// API is the address of the repository in the API.
	API, Token string
	Client     *http.Client
}

// Issue is an issue as a person sees it.
type Issue struct {
	Number             int
	Title, Body, State string
	Labels, Assets     []Named
}

// Named is a label or an attachment.
type Named struct{ Name string }

// Call returns the body of a success.
func (p Person) Call(t testing.TB, method, path, body string) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, p.API+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = http.Header{"Authorization": {"Bearer " + p.Token}, "Content-Type": {"application/json"}}
	response, err := p.Client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("%s %s answered %s: %s %v", method, path, response.Status, answer, err)
	}
	return answer
}

func read[T any](t testing.TB, p Person, path string) (page []T) {
	t.Helper()
	if err := json.Unmarshal(p.Call(t, http.MethodGet, path, ""), &page); err != nil {
		t.Fatal(err)
	}
	return page
}

// Issues lists them all.
func (p Person) Issues(t testing.TB) (all []Issue) {
	t.Helper()
	for number := 1; ; number++ {
		page := read[Issue](t, p, fmt.Sprint("/issues?state=all&page=", number))
		if len(page) == 0 {
			return all
		}
		all = append(all, page...)
	}
}

// Comments lists the texts of those on an issue or a pull request.
func (p Person) Comments(t testing.TB, issue int) (bodies []string) {
	t.Helper()
	type comment struct {
		ID   int
		Body string
	}
	var all []comment
	// Gitea gives all of them on every page.
	for number := 1; ; number++ {
		page := read[comment](t, p, fmt.Sprintf("/issues/%d/comments?page=%d", issue, number))
		if len(page) == 0 || slices.Contains(all, page[0]) {
			break
		}
		all = append(all, page...)
	}
	for _, one := range all {
		bodies = append(bodies, one.Body)
	}
	return bodies
}

// Edit changes an issue.
func (p Person) Edit(t testing.TB, issue int, change string) {
	t.Helper()
	p.Call(t, http.MethodPatch, fmt.Sprint("/issues/", issue), change)
}
