// Package convert brings recordings of Chrome's Recorder and of Playwright in as bundles, and writes findings out as Playwright tests.
package convert

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/condition"
	"referee/referee/js"
	"referee/referee/replay"
)

//go:embed playwright*.js
var helperFiles embed.FS

// Export is what the tests of one file have in common.
type Export struct {
	// Project may lack its base URL. None of its secrets is written.
	Project models.Project
	// ThirdParties are further hosts whose faults are not the site's.
	ThirdParties []string
	// Variables names, by their values, the secrets that have an environment variable already.
	Variables map[string]string
}

// Playwright writes a file for @playwright/test, with a test for each finding that fails while its bug is there.
// Its error, of the kind ErrInvalid, names what has no translation.
func (e Export) Playwright(checks ...models.Check) (string, error) {
	var tests, variables []string
	titles := map[string]int{}
	for _, check := range checks {
		// Playwright refuses a file in which two tests have one title.
		title := check.Bundle.Title
		if titles[title]++; titles[title] > 1 {
			title += fmt.Sprintf(" (%d)", titles[title])
		}
		w := newTestWriter(e, check.Unbacked())
		test := w.test(title)
		if w.err != nil {
			return "", models.Errorf(models.ErrInvalid, "%q cannot be written as a Playwright test: %v", check.Bundle.Title, w.err)
		}
		if len(checks) > 1 {
			test = "test.describe(() => {\n" + js.Indent(test) + "});\n"
		}
		tests, variables = append(tests, test), append(variables, w.variables...)
	}
	body := strings.Join(tests, "\n")
	return header(variables, e.Omissions(checks...)) + body + "\n// The rest is Referee's way of waiting and reading. It needs no changes.\n" + helpersFor(body), nil
}

// Omissions are the settings that the tests do not carry out as a replay does, each in a sentence.
func (e Export) Omissions(checks ...models.Check) []string {
	var omissions []string
	if e.Project.TLS.CA != "" {
		omissions = append(omissions, "tls.ca is not carried: Playwright takes no authority, so the test accepts any certificate from any host.")
	}
	if e.Project.TLS.Insecure {
		omissions = append(omissions, "tls.insecure is widened: the test accepts any certificate from third parties too.")
	}
	var accounts []models.Account
	for _, check := range checks {
		for _, name := range check.Bundle.Accounts() {
			accounts = append(accounts, e.Project.Accounts[name])
		}
	}
	sendsHeaders := func(a models.Account) bool { return len(a.Headers) > 0 || a.BasicAuth != models.BasicAuth{} }
	if sendsHeaders(models.Account{Headers: e.Project.Headers, BasicAuth: e.Project.BasicAuth}) || slices.ContainsFunc(accounts, sendsHeaders) {
		omissions = append(omissions, "headers and basic_auth do not reach WebSockets, and in a frame or a new tab they follow a redirect to another host.")
	}
	if slices.ContainsFunc(accounts, func(a models.Account) bool { return a.ReuseLogin }) {
		omissions = append(omissions, "reuse_login is not carried: each test logs in anew.")
	}
	if slices.ContainsFunc(checks, func(c models.Check) bool { return c.Unbacked().Rule.After != "" }) {
		omissions = append(omissions, "after is not carried: the test does not make sure that a step acts on that element.")
	}
	return omissions
}

func header(variables, omissions []string) string {
	text := "// Written by Referee. Each test fails while its bug is there, and passes once that is fixed.\n" +
		"// Run it with `npx playwright test`. BASE_URL points it at another site.\n"
	if slices.Sort(variables); len(variables) > 0 {
		text += "// To sign in, it needs the environment variables " + strings.Join(slices.Compact(variables), ", ") + ".\n"
	}
	for _, omission := range omissions {
		text += "// " + omission + "\n"
	}
	return text + "import { expect, test } from '@playwright/test';\n\n"
}

func helpersFor(tests string) string {
	engine := js.Declarations(replay.PageScript())
	all := condition.JavaScriptHelpers()
	// Embedded files are always there to read.
	files, _ := helperFiles.ReadDir(".")
	for _, file := range files {
		source, _ := helperFiles.ReadFile(file.Name())
		all = slices.Concat(all, js.Declarations(string(source)))
	}
	var helpers strings.Builder
	for _, helper := range js.Needed(tests, all) {
		before, after, inPage := strings.Cut(helper.Source, "  // engine\n")
		helpers.WriteString("\n" + before)
		if inPage {
			for _, part := range js.Needed(after, engine) {
				helpers.WriteString(js.Indent(part.Source))
			}
			helpers.WriteString("\n" + after)
		}
	}
	return helpers.String()
}

// arguments lists those that are not empty.
func arguments(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(argument string) bool { return argument == "" }), ", ")
}

// object is empty if there are no fields.
func object(fields []string) string {
	if len(fields) == 0 {
		return ""
	}
	return "{ " + strings.Join(fields, ", ") + " }"
}

// mapping is an object with the code of each value under its name.
func mapping(values map[string]string) string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fields = append(fields, js.String(name)+": "+values[name])
	}
	return object(fields)
}
