package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"referee/models"
	"referee/referee/js"
)

// testWriter writes one test. Text from a bundle or a project gets into it only as a literal.
type testWriter struct {
	Export
	// check has a stand-in for each fresh value.
	check models.Check
	fresh freshNames
	// session is the one that the steps are in.
	session  *session
	sessions map[string]*session
	// variables are the environment variables that the test reads.
	variables []string
	err       error
}

func newTestWriter(export Export, check models.Check) *testWriter {
	w := &testWriter{Export: export, sessions: map[string]*session{}}
	w.fresh, w.check = withStandIns(check.Played())
	w.session = w.sessionOf(check.Bundle.Setup.Account)
	return w
}

func (w *testWriter) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *testWriter) test(title string) string {
	options := w.options()
	body := w.prepare()
	others := w.otherAccounts()
	finding := w.steps() + "\n" + w.ending()
	if cleanup := w.cleanup(); cleanup != "" {
		finding = "try {\n" + js.Indent(finding) + "} finally {\n" + js.Indent(cleanup) + "}\n"
	}
	fixtures := "page, baseURL"
	if others != "" {
		fixtures += ", browser"
	}
	return "test.use({\n" + js.Indent(options) + "});\n\n" +
		fmt.Sprintf("test(%s, async ({ %s }) => {\n%s});\n", js.String(title), fixtures, js.Indent(body+others+"\n"+finding))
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
	set(true, "actionTimeout: %d", w.longestTimeout().Milliseconds())
	set(w.Project.TestID != "", "testIdAttribute: %s", js.String(w.Project.TestID))
	set(w.Project.TLS != models.TLS{}, "ignoreHTTPSErrors: true")
	if w.Project.Proxy.URL != "" {
		set(true, "proxy: %s", w.proxy())
	}
	if !w.session.StorageState.IsEmpty() {
		set(true, "storageState: %s", w.storageState())
	}
	return options.String()
}

func (w *testWriter) longestTimeout() time.Duration {
	steps := slices.Concat(w.check.Bundle.Steps, w.check.Bundle.Cleanup)
	for _, name := range w.check.Bundle.Accounts() {
		steps = append(steps, w.Project.Accounts[name].Login...)
	}
	longest := 10 * time.Second
	for _, step := range steps {
		longest = max(longest, time.Duration(step.TimeoutMS)*time.Millisecond)
	}
	return longest
}

func (w *testWriter) prepare() string {
	code := "test.setTimeout(180_000);\nconst visit = watch(" + arguments("page", object(w.watching())) + ");\n" +
		w.listeners() + w.freshValues() + w.site() + w.enterSite()
	if hook := w.Project.Reset.URL; hook != "" {
		code += "await expect(await callSite(page, " + js.String(w.portable(hook)) + ", { method: 'POST' })).toBeOK();\n"
	}
	return code + w.login()
}

func (w *testWriter) watching() []string {
	var watching []string
	if len(w.Project.IgnoreRequests) > 0 {
		watching = append(watching, "ignoreRequests: "+js.Strings(w.Project.IgnoreRequests))
	}
	if len(w.Project.IgnoreErrors) > 0 {
		watching = append(watching, "ignoreErrors: "+js.Strings(w.Project.IgnoreErrors))
	}
	if w.check.Rule.IsBuiltInUniversal() {
		hosts := slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.Project.ThirdParty, w.ThirdParties))))
		watching = append(watching, "thirdParties: "+js.Strings(hosts))
	}
	if w.readsBuiltIn(string(models.SignalBrokenImage)) {
		watching = append(watching, "findImages: findBrokenImages")
	}
	return watching
}

func (w *testWriter) steps() string {
	var code strings.Builder
	for i, step := range w.check.Bundle.Steps {
		given := w.textsOf(step)
		code.WriteString(w.lookouts(i) + w.step(step, given))
		if step.Action == models.ActionGoto {
			code.WriteString(w.requireSession(given.address))
		}
	}
	return code.String()
}

func (w *testWriter) cleanup() string {
	if len(w.check.Bundle.Cleanup) == 0 {
		return ""
	}
	var code strings.Builder
	if len(w.sessions) > 1 {
		// It begins as the account that the steps end as, however far they got.
		code.WriteString(w.statement(models.Step{Action: models.ActionAccount, Name: w.session.name}, texts{}))
	}
	for _, step := range w.check.Bundle.Cleanup {
		code.WriteString(w.step(step, w.textsOf(step)))
	}
	return "await cleanUp(async () => {\n" + js.Indent(code.String()) + "});\n"
}

// portable makes a path of an address on the base URL's origin, so that BASE_URL moves it too.
func (w *testWriter) portable(address string) string {
	return pathOn(models.Origin(w.Project.BaseURL), address)
}
