// Package convert brings Chrome Recorder flows in as bundles, and writes findings out as Playwright tests.
package convert

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"referee/models"
	"referee/referee/condition"
	"referee/referee/js"
	"referee/referee/replay"
)

//go:embed playwright.js
var playwrightHelpers string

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
		w := &testWriter{Export: e, check: check, account: e.Project.Accounts[check.Bundle.Setup.Account]}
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
	return header(variables) + body + "\n// The rest is Referee's way of waiting and reading. It needs no changes.\n" + helpersFor(body), nil
}

func header(variables []string) string {
	text := "// Written by Referee. Each test fails while its bug is there, and passes once that is fixed.\n" +
		"// Run it with `npx playwright test`. BASE_URL points it at another site.\n"
	if slices.Sort(variables); len(variables) > 0 {
		text += "// To sign in, it needs the environment variables " + strings.Join(slices.Compact(variables), ", ") + ".\n"
	}
	return text + "import { expect, test } from '@playwright/test';\n\n"
}

func helpersFor(tests string) string {
	engine := js.Declarations(replay.PageScript())
	var helpers strings.Builder
	for _, helper := range js.Needed(tests, slices.Concat(condition.JavaScriptHelpers(), js.Declarations(playwrightHelpers))) {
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

// testWriter writes one test. Text from a bundle or a project gets into it only as a literal.
type testWriter struct {
	Export
	check   models.Check
	account models.Account
	// variables are the environment variables that the test reads.
	variables []string
	// clicked is the selector of the last click, for a select step without one.
	clicked string
	err     error
}

func (w *testWriter) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *testWriter) test(title string) string {
	body := w.prepare()
	if len(w.account.Login) > 0 {
		body += "\n// Sign in. What goes wrong here is no part of the finding.\n" + w.login() + "visit.forget();\n"
	}
	body += "\n"
	for _, step := range w.check.Bundle.Steps {
		body += w.step(step, js.String(step.Value), js.String(w.portable(step.URL)))
	}
	body += "\nawait visit.settled();\nawait expect(async () => {\n" + js.Indent(w.conclusion()) + "}).toPass({ timeout: 5000 });\n"
	fixtures := "page"
	if w.sendsHeaders() {
		fixtures += ", baseURL"
	}
	return "test.use({\n" + js.Indent(w.options()) + "});\n\n" +
		fmt.Sprintf("test(%s, async ({ %s }) => {\n%s});\n", js.String(title), fixtures, js.Indent(body))
}

// options spell out the defaults too, so that the test does not depend on a configuration or a machine.
func (w *testWriter) options() string {
	setup := w.check.Bundle.Setup.WithDefaults()
	var options strings.Builder
	set := func(wanted bool, format string, args ...any) {
		if wanted {
			fmt.Fprintf(&options, format+",\n", args...)
		}
	}
	patience := 10 * time.Second
	for _, step := range slices.Concat(w.account.Login, w.check.Bundle.Steps) {
		patience = max(patience, time.Duration(step.TimeoutMS)*time.Millisecond)
	}
	set(w.Project.BaseURL != "", "baseURL: process.env.BASE_URL ?? %s", js.String(w.Project.BaseURL))
	set(w.Project.BaseURL == "", "baseURL: ({ baseURL }, use) => use(process.env.BASE_URL ?? baseURL)")
	set(true, "viewport: { width: %d, height: %d }", setup.Viewport.Width, setup.Viewport.Height)
	set(setup.Viewport.Scale != 1, "deviceScaleFactor: %g", setup.Viewport.Scale)
	set(setup.Viewport.Mobile, "isMobile: true")
	set(setup.Viewport.Touch, "hasTouch: true")
	set(setup.UserAgent != "", "userAgent: %s", js.String(setup.UserAgent))
	set(true, "locale: %s", js.String(setup.Locale))
	set(true, "timezoneId: %s", js.String(setup.Timezone))
	set(true, "colorScheme: %s", js.String(setup.ColorScheme))
	set(true, "actionTimeout: %d", patience.Milliseconds())
	if state := w.account.StorageState; len(state.Cookies)+len(state.Origins) > 0 {
		set(true, "storageState: %s", w.secret("storage state", ""))
	}
	return options.String()
}

func (w *testWriter) prepare() string {
	var watching []string
	if len(w.Project.IgnoreRequests) > 0 {
		watching = append(watching, "ignoreRequests: "+js.Strings(w.Project.IgnoreRequests))
	}
	hosts := slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.Project.ThirdParty, w.ThirdParties))))
	if w.check.Rule.IsBuiltInUniversal() {
		watching = append(watching, "thirdParties: "+js.Strings(hosts))
	}
	if w.reads(string(models.SignalBrokenImage)) {
		watching = append(watching, "findImages: findBrokenImages")
	}
	code := "test.setTimeout(180_000);\nconst visit = watch(" + arguments("page", object(watching)) + ");\nconst seen = {};\n"
	var sent []string
	if w.sendsHeaders() {
		sent = []string{"headers"}
		code += w.headers()
	}
	if hook := w.Project.Reset.URL; hook != "" {
		code += "await expect(await page.request.post(" + arguments(js.String(w.portable(hook)), object(sent)) + ")).toBeOK();\n"
	}
	if network := w.check.Bundle.Setup.Network; network != (models.Network{}) {
		code += fmt.Sprintf("await throttle(page, { latencyMs: %g, downKbps: %g, upKbps: %g });\n", network.LatencyMS, network.DownKbps, network.UpKbps)
	}
	return code
}

// portable makes a path of an address on the base URL's origin, so that BASE_URL moves it too.
func (w *testWriter) portable(address string) string {
	return pathOn(models.Origin(w.Project.BaseURL), address)
}

// conclusion reads what no step has read, makes sure that the rule applies, and holds the page to it.
func (w *testWriter) conclusion() string {
	var code strings.Builder
	for _, name := range slices.Sorted(maps.Keys(w.check.Observe)) {
		if !slices.ContainsFunc(w.check.Bundle.Steps, func(step models.Step) bool { return step.Action == models.ActionObserve && step.Name == name }) {
			code.WriteString(w.observe(name))
		}
	}
	facts := [][2]string{{"url", "page.url()"}, {"title", "await page.title()"}, {"status", "visit.status(page)"}, {"requests", "visit.requests()"}}
	for _, kind := range []models.SignalKind{models.SignalJSError, models.SignalConsoleError, models.SignalServerError, models.SignalBrokenImage} {
		facts = append(facts, [2]string{string(kind), "visit.signals(" + js.String(string(kind)) + ")"})
	}
	for _, fact := range facts {
		if w.reads(fact[0]) {
			fmt.Fprintf(&code, "seen.%s = %s;\n", fact[0], fact[1])
		}
	}
	rule := w.check.Rule
	if rule.Match != "" {
		fmt.Fprintf(&code, "expect(fitsPattern(%s, decodeURIComponent(new URL(page.url()).pathname)), %s + page.url()).toBe(true);\n",
			js.String(rule.Match), js.String("The rule is about "+rule.Match+", and the steps ended on "))
	}
	if rule.Given != "" {
		code.WriteString(w.assertion(rule.Given, "The rule applies only when "))
	}
	return code.String() + w.assertion(rule.Condition, "Should hold: ")
}

func (w *testWriter) assertion(source, lead string) string {
	compiled, err := condition.Compile(source, w.check.Observe)
	var translated string
	if err == nil {
		translated, err = compiled.JavaScript()
	}
	w.fail(err)
	return fmt.Sprintf("expect(%s, %s + JSON.stringify(seen)).toBe(true);\n", translated, js.String(lead+source+"\nSeen: "))
}

// reads reports whether the condition or its given uses a name. One that does not compile fails in assertion.
func (w *testWriter) reads(name string) bool {
	return slices.ContainsFunc([]string{w.check.Rule.Condition, w.check.Rule.Given}, func(source string) bool {
		compiled, err := condition.Compile(source, w.check.Observe)
		return err == nil && compiled.Reads(name)
	})
}

func (w *testWriter) observe(name string) string {
	observation := w.check.Observe[name]
	call := "readAs(" + js.String(string(observation.As)) + ", "
	switch observation.As {
	case models.AsNumber:
		call = "readNumber("
	case models.AsNumbers:
		call = "readNumbers("
	}
	var attribute string
	if observation.Attribute != "" {
		attribute = js.String(observation.Attribute)
	}
	return fmt.Sprintf("seen.%s = await %s%s);\n", name, call, arguments(w.locator(observation.Selector, finding{mayBeAbsent: true}), attribute))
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
