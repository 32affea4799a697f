package jiratest

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

// loadSpec reads Atlassian's description of Jira Cloud from the folder "shared" beside the repository, or from JIRA_OPENAPI.
func loadSpec(t testing.TB) *openapi3.T {
	t.Helper()
	path, chosen := os.LookupEnv("JIRA_OPENAPI")
	if !chosen {
		_, here, _, _ := runtime.Caller(0)
		path = filepath.Join(here, "../../../../../shared/jira/jira-cloud-openapi-subset.json")
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && !chosen {
		return nil
	}
	if err != nil {
		t.Fatal(err)
	}
	// Jira's real times are not of the format that its description gives them.
	document, err := openapi3.NewLoader().LoadFromData(bytes.ReplaceAll(data, []byte(`"date-time"`), []byte(`"jira-time"`)))
	if err != nil {
		t.Fatal(err)
	}
	// An issue's fields are not described, and the empty ones are null.
	document.Components.Schemas["IssueBean"].Value.Properties["fields"].Value.AdditionalProperties.Schema.Value.Nullable = true
	return document
}
