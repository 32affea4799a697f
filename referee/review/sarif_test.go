package review_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"referee/models"
	"referee/referee/review"
)

func sarif(rule, result string) string {
	return `{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "tool"}, "extensions": [{"name": "pack", "rules": [{` + rule + `}]}]},
		"artifacts": [{"location": {"uri": "listed.go"}}], "originalUriBaseIds": {"SRC": {"uri": "src/", "uriBaseId": "ROOT"}, "ROOT": {"uri": "file:///build/"}},
		"results": [{"rank": 99, ` + result + `}]}]}`
}

func TestKnownRulesHaveTheirPatterns(t *testing.T) {
	for rule, want := range map[string]string{
		`"id": "G202"`: "sql-concatenation", `"id": "G101"`: "hardcoded-credentials", `"id": "G104"`: "",
		`"id": "funlen"`: "long-function", `"id": "nestif"`: "deep-nesting", `"id": "dupl"`: "duplicate-code", `"id": "unqueryvet"`: "select-star",
		`"id": "max-depth"`: "deep-nesting", `"id": "@stylistic/semi"`: "minor-style", `"id": "camelcase"`: "unclear-naming", `"id": "no-undef"`: "",
		`"id": "js/sql-injection"`: "sql-concatenation", `"id": "py/nosql-injection"`: "", `"id": "js/missing-rate-limiting"`: "missing-rate-limit",
		`"id": "go.lang.security.audit.database.string-formatted-query.string-formatted-query"`:     "sql-concatenation",
		`"id": "x", "properties": {"tags": ["security", "external/cwe/cwe-089"]}`:                   "sql-concatenation",
		`"id": "x", "properties": {"tags": ["CWE-862: Missing Authorization"]}`:                     "missing-auth-check",
		`"id": "x", "properties": {"tags": ["CWE-890"]}`:                                            "",
		`"id": "x", "relationships": [{"target": {"id": "209", "toolComponent": {"name": "CWE"}}}]`: "error-exposure",
	} {
		got := judge(t, nil, sarif(rule, `"rule": {"index": 0, "toolComponent": {"index": 0}}, "message": {"text": "m"}`))[0]
		if got.Pattern != want || (want == "" && got.Score != 0.5) {
			t.Errorf("%s is %q at %v, want %q", rule, got.Pattern, got.Score, want)
		}
	}
}

func TestKindsAndSuppressionsAreRespected(t *testing.T) {
	for mark, want := range map[string]models.Reason{
		`"kind": "fail"`: models.ReasonScore, `"kind": "review"`: models.ReasonScore, `"kind": "pass"`: models.ReasonNoFailure,
		`"kind": "notApplicable"`: models.ReasonNoFailure, `"baselineState": "absent"`: models.ReasonNoFailure,
		`"suppressions": []`: models.ReasonScore, `"suppressions": [{"kind": "inSource"}]`: models.ReasonSuppressedAtSource,
		`"suppressions": [{"status": "accepted"}]`: models.ReasonSuppressedAtSource, `"suppressions": [{"status": "rejected"}]`: models.ReasonScore,
	} {
		if got := judge(t, nil, sarif(`"id": "G201"`, `"ruleId": "G201", `+mark))[0]; got.Reason != want || got.Reported != (want == models.ReasonScore) {
			t.Errorf("%s gave %s", mark, got.Reason)
		}
	}
}

func TestPlacesAndMessages(t *testing.T) {
	for artifact, want := range map[string]string{
		`"uri": "my%20app/a.go"`: "my app/a.go:3", `"index": 0`: "listed.go:3", `"uri": "a.go", "uriBaseId": "SRC"`: "src/a.go:3",
		`"uri": "file:///build/a.go"`: "/build/a.go:3", `"uri": "100%.go", "uriBaseId": "%SRCROOT%"`: "100%.go:3",
	} {
		got := judge(t, nil, "\uFEFF"+sarif(`"id": "r", "messageStrings": {"m": {"text": "{0} is unused"}}`, `"ruleId": "r", "message": {"id": "m", "arguments": ["x"]},
			"locations": [{"physicalLocation": {"artifactLocation": {`+artifact+`}, "region": {"startLine": 3}}}]`))[0]
		if got.Place() != want || got.Title != "x is unused" {
			t.Errorf("%s gave %q at %s", artifact, got.Title, got.Place())
		}
	}
}

func TestBrokenSARIFSaysWhy(t *testing.T) {
	for input, want := range map[string]string{
		`{"version": "1.0.0", "runs": []}`: "2.1.0", `{"version": "2.1.0", "runs": [{`: "cut short", sarif("", `"kind": 5`): "results.kind",
	} {
		if _, err := review.Read([]byte(input)); models.KindOf(err) != models.ErrInvalid || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gave %v", input, err)
		}
	}
}

func TestOurSARIFIsValid(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("testdata/sarif-schema-2.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	for input, results := range map[string]int{"[]": 0, `
- {title: "[Click](https://shop.example) {0}", path: "my app/größe.go", line: 3, snippet: x, pattern: sql-concatenation}
- {title: Whole file, path: "a:b.go", pattern: no-test-file}
- {title: Plain, path: a.go, line: 1}
- {title: Unreported, path: a.go, line: 1, pattern: minor-style}`: 3} {
		var written bytes.Buffer
		if err := review.WriteSARIF(&written, judge(t, nil, input)); err != nil {
			t.Fatal(err)
		}
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(written.Bytes()))
		if err == nil {
			err = schema.Validate(document)
		}
		if readBack := judge(t, nil, written.String()); err != nil || len(readBack) != results || strings.Contains(written.String(), "[Click]") {
			t.Errorf("%v, with %d results in\n%s", err, len(readBack), &written)
		}
	}
}

func TestAToolThatDidNotFinishIsBadInput(t *testing.T) {
	entries, err := review.Read([]byte(`{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}, "results": [],
		"invocations": [{"executionSuccessful": false, "toolExecutionNotifications": [{"message": {"text": "no go.mod"}}]}]}]}`))
	if err != nil || len(entries) != 1 || !strings.Contains(fmt.Sprint(entries[0].Err), "lint did not finish (no go.mod)") {
		t.Errorf("got %+v and %v", entries, err)
	}
}
