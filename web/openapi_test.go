package web_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"referee/models"
	"referee/referee/refereetest"
	"referee/web"
	"referee/web/webtest"
)

type describedBody struct {
	Content map[string]struct {
		Schema  *jsonschema.Schema
		Example json.RawMessage
	}
}

type describedAPI struct {
	Paths map[string]map[string]struct {
		OperationID string
		Parameters  []struct{ Name, In string }
		RequestBody describedBody
		Responses   map[string]describedBody
	}
	Components struct{ Schemas map[string]*jsonschema.Schema }
}

// fits validates strictly: a field that the document does not name is a fault here, though clients must allow it.
func (d describedAPI) fits(schema *jsonschema.Schema, data []byte) error {
	whole, err := json.Marshal(jsonschema.Schema{AllOf: []*jsonschema.Schema{schema}, Defs: d.Components.Schemas})
	if err != nil {
		return err
	}
	closed := strings.NewReplacer("#/components/schemas/", "#/$defs/", `"properties":{`, `"unevaluatedProperties":false,"properties":{`)
	var strict jsonschema.Schema
	var value any
	if err := cmp.Or(json.Unmarshal([]byte(closed.Replace(string(whole))), &strict), json.Unmarshal(data, &value)); err != nil {
		return err
	}
	resolved, err := strict.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

func (d describedAPI) admits(responses map[string]describedBody, status string, got webtest.Response) error {
	mediaType, _, _ := mime.ParseMediaType(got.Header.Get("Content-Type"))
	content, described := responses[status].Content[mediaType]
	if !described {
		return fmt.Errorf("%d with %s is not described: %.300s", got.Status, mediaType, got.Body)
	}
	if content.Schema == nil {
		return nil
	}
	return d.fits(content.Schema, []byte(got.Body))
}

func TestOpenAPIDescribesEveryRouteAndItsReplies(t *testing.T) {
	t.Parallel()
	replayer := &refereetest.Replayer{}
	server := webtest.Start(t, replayer)
	server.Apply(t, "shop", projectFile+"surfaces: [{match: /cart, critical: true}]")
	server.Judged(t, "shop", goodBundle) // Critical, for the alerts.
	judged := 0
	newFinding := func(marks string) string {
		judged++
		replayer.Always(marks)
		return fmt.Sprint(server.Judged(t, "shop", fmt.Sprintf("{title: t, steps: [goto /%s], condition: title == 'a%d'}", strings.Repeat("a", judged), judged)).ID)
	}
	newFinding("HHH")                                                                                                                          // Rejected, for the samples.
	server.Token(t, models.RoleLead, "").Do(t, http.MethodPost, "/api/v1/findings/"+newFinding("RRR")+"/decision", `{"decision": "wont_fix"}`) // For the memory.

	document := webtest.Decode[describedAPI](t, server.Nobody().Get(t, "/api/v1/openapi.json"), http.StatusOK)
	rows := slices.DeleteFunc(web.Rows(web.Config{}), func(row web.Row) bool { return !strings.HasPrefix(row.Path, "/api/") && row.Path != "/metrics" })
	// The changes come first, so that the lists have something in them.
	slices.SortStableFunc(rows, func(a, b web.Row) int { return strings.Compare(b.Method, a.Method) })
	lead, queries, ids := server.Token(t, models.RoleLead, ""), map[string]bool{}, map[string]bool{"": true}
	for _, row := range rows {
		described := document.Paths[regexp.MustCompile(`:(\w+)`).ReplaceAllString(row.Path, "{$1}")][strings.ToLower(row.Method)]
		if ids[described.OperationID] {
			t.Errorf("%s %s needs an entry, with an id of its own, in handlers/api/openapi_operations.go", row.Method, row.Path)
			continue
		}
		ids[described.OperationID] = true
		for _, parameter := range described.Parameters {
			queries[parameter.Name] = true
		}
		path := strings.NewReplacer(":slug", "shop", ":alert", "1", ":entry", "1").Replace(row.Path)
		if before, after, found := strings.Cut(path, ":id"); found {
			path = before + newFinding("RRR") + after
		}
		body := described.RequestBody.Content["application/json"]
		if body.Schema != nil {
			if err := document.fits(body.Schema, body.Example); err != nil {
				t.Errorf("the example of %s: %v", described.OperationID, err)
			}
		}
		sent := string(body.Example)
		if file := described.RequestBody.Content["text/plain"]; file.Example != nil {
			_ = json.Unmarshal(file.Example, &sent)
		}
		got := lead.Do(t, row.Method, path, sent)
		if err := document.admits(described.Responses, fmt.Sprint(got.Status), got); err != nil || strings.HasPrefix(got.Body, `{"items":[]`) {
			t.Errorf("%s: %v: %.100s", described.OperationID, err, got.Body)
		}
		if row.Public {
			continue
		}
		if err := document.admits(described.Responses, "default", server.Nobody().Do(t, row.Method, path, "")); err != nil {
			t.Errorf("%s with no token: %v", described.OperationID, err)
		}
	}

	sources, _ := filepath.Glob("../handlers/api/*.go")
	for _, file := range sources {
		source, _ := os.ReadFile(file)
		for _, read := range regexp.MustCompile(`QueryParam\("(\w+)"\)`).FindAllSubmatch(source, -1) {
			if !queries[string(read[1])] {
				t.Errorf("%s reads ?%s, which no operation describes", file, read[1])
			}
		}
	}
}
