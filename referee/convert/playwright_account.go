package convert

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/js"
)

// session is an account in its browser. That of a visitor who is not signed in has no name.
type session struct {
	name string
	models.Account
	// clicked is the last click, for a select step without a selector.
	clicked models.Step
	// hasOpenedPage is true after the finding's first goto in this session.
	hasOpenedPage bool
}

func (w *testWriter) sessionOf(account string) *session {
	if w.sessions[account] == nil {
		w.sessions[account] = &session{name: account, Account: w.Project.Accounts[account]}
	}
	return w.sessions[account]
}

var nameWord = regexp.MustCompile(`[A-Za-z0-9]+`)

// secret reads a secret from the environment, under a name such as SHOPPER_PASSWORD.
func (w *testWriter) secret(what, value string) string {
	name, known := w.Variables[value]
	if !known || value == "" {
		stem := strings.ToUpper(strings.Join(nameWord.FindAllString(what, -1), "_"))
		// No shell takes a name that starts with a digit.
		if stem[0] <= '9' {
			stem = "ACCOUNT_" + stem
		}
		name = stem
		for n := 2; slices.Contains(w.variables, name); n++ {
			name = fmt.Sprintf("%s_%d", stem, n)
		}
	}
	w.variables = append(w.variables, name)
	return "fromEnvironment(" + js.String(name) + ")"
}

// address writes one that may hold a token: after its path, where the server masks it, or filled in from the environment.
func (w *testWriter) address(what, address string) string {
	holdsVariable := slices.ContainsFunc(slices.Collect(maps.Keys(w.Variables)), func(value string) bool {
		return value != "" && strings.Contains(w.portable(address), value)
	})
	if holdsVariable || strings.ContainsAny(address, "?#") {
		return w.secret(what, address)
	}
	return js.String(w.portable(address))
}

func (w *testWriter) storageState() string { return w.secret(w.session.name+" storage state", "") }

func (w *testWriter) login() string {
	if len(w.session.Login) == 0 {
		return ""
	}
	var code strings.Builder
	for _, step := range w.session.Login {
		code.WriteString(w.step(step, w.secretsOf(step)))
	}
	w.session.clicked = models.Step{}
	return "\n// Sign in. What goes wrong here is no part of the finding.\n" + code.String() + w.requireSignedIn() + "visit.forget();\n"
}

// secretsOf treats as secret what the server masks of a login's step.
func (w *testWriter) secretsOf(step models.Step) texts {
	owner := w.session.name
	given := texts{value: "''", address: w.address(owner+" login url", step.URL), headers: map[string]string{}}
	if step.Value != "" {
		words := append([]string{"value"}, nameWord.FindAllString(step.Selector, -1)...)
		given.value = w.secret(owner+" "+words[len(words)-1], step.Value)
	}
	if step.Body != "" {
		given.body = w.secret(owner+" login body", step.Body)
	}
	for _, name := range slices.Sorted(maps.Keys(step.Headers)) {
		given.headers[name] = w.secret(owner+" login "+name+" header", step.Headers[name])
	}
	return given
}

func (w *testWriter) requireSignedIn() string {
	if w.session.SignedIn == "" {
		return ""
	}
	return fmt.Sprintf("await expect(%s.first(), %s).toBeVisible();\n",
		w.locator(w.session.SignedIn, finding{visibleOnly: true}), js.String("The account "+w.session.name+" is signed in"))
}

// requireSession makes sure, on the first page that an account opens, that the site knows it.
func (w *testWriter) requireSession(address string) string {
	hasSession := len(w.session.Login) > 0 || !w.session.StorageState.IsEmpty()
	if !hasSession || w.session.hasOpenedPage {
		return ""
	}
	w.session.hasOpenedPage = true
	code := "await requireNoLoginForm(page, " + address + ");\n"
	if len(w.session.Login) == 0 {
		code += w.requireSignedIn()
	}
	return code
}

// otherAccounts declares how each account that a step changes to gets a browser of its own.
func (w *testWriter) otherAccounts() string {
	bundle := w.check.Bundle
	if !slices.ContainsFunc(slices.Concat(bundle.Steps, bundle.Cleanup), func(step models.Step) bool { return step.Action == models.ActionAccount }) {
		return ""
	}
	first := w.session
	var openers strings.Builder
	for _, name := range bundle.Accounts() {
		if w.session = w.sessionOf(name); w.session == first {
			continue
		}
		var state string
		if !w.session.StorageState.IsEmpty() {
			state = w.storageState()
		}
		code := "let page = await openBrowser(" + arguments("visit", "browser", state) + ");\n" + w.enterSite() + w.login() + "return page;\n"
		fmt.Fprintf(&openers, "%s: async () => {\n%s},\n", js.String(name), js.Indent(code))
	}
	w.session = first
	return "\nconst switchAccount = accountSwitch(page, " + js.String(first.name) + ", {\n" + js.Indent(openers.String()) + "});\n"
}
