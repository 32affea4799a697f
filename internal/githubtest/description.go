package githubtest

import (
	"os"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

// loadDescription returns GitHub's description of its API, if GITHUB_OPENAPI names a copy.
func loadDescription(t testing.TB) *openapi3.T {
	t.Helper()
	document, err := description()
	if err != nil {
		t.Fatal(err)
	}
	return document
}

var description = sync.OnceValues(func() (*openapi3.T, error) {
	path := os.Getenv("GITHUB_OPENAPI")
	if path == "" {
		return nil, nil
	}
	document, err := openapi3.NewLoader().LoadFromFile(path)
	if err != nil {
		return nil, err
	}
	// The fake answers with the fields that Referee reads. Each must be as described, and the rest may be missing.
	for _, name := range []string{"issue", "issue-comment", "label", "full-repository", "simple-user", "nullable-simple-user", "private-user", "public-user"} {
		schema := document.Components.Schemas[name].Value
		schema.Required, schema.AdditionalProperties = nil, openapi3.AdditionalProperties{Has: new(false)}
	}
	// With nothing required, an account fits both of the forms that it may have.
	account := document.Paths.Value("/user").Get.Responses.Status(200).Value.Content.Get("application/json")
	account.Schema = document.Components.Schemas["private-user"]
	return document, nil
})
