package convert

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/js"
)

var nameWord = regexp.MustCompile(`[A-Za-z0-9]+`)

// secret reads a secret of the account from the environment, under a name such as SHOPPER_PASSWORD.
func (w *testWriter) secret(what, value string) string {
	name, known := w.Variables[value]
	if !known || value == "" {
		stem := strings.ToUpper(strings.Join(nameWord.FindAllString(w.check.Bundle.Setup.Account+" "+what, -1), "_"))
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

// login treats as secret what the server masks: every value, and every address with a query or a fragment.
func (w *testWriter) login() string {
	var code strings.Builder
	for _, step := range w.account.Login {
		value, address := "''", js.String(w.portable(step.URL))
		if step.Value != "" {
			words := append([]string{"value"}, nameWord.FindAllString(step.Selector, -1)...)
			value = w.secret(words[len(words)-1], step.Value)
		}
		if strings.ContainsAny(step.URL, "?#") || w.holdsVariable(step.URL) {
			address = w.secret("login url", step.URL)
		}
		code.WriteString(w.step(step, value, address))
	}
	return code.String()
}

// holdsVariable reports whether the path of an address was filled in from the environment.
func (w *testWriter) holdsVariable(address string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(w.Variables)), func(value string) bool {
		return value != "" && strings.Contains(w.portable(address), value)
	})
}

func (w *testWriter) sendsHeaders() bool {
	return len(w.account.Headers) > 0 || w.account.BasicAuth != (models.BasicAuth{})
}

func (w *testWriter) headers() string {
	headers := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(w.account.Headers)) {
		headers[strings.ToLower(name)] = w.secret(name+" header", w.account.Headers[name])
	}
	if auth := w.account.BasicAuth; auth != (models.BasicAuth{}) {
		credentials := w.secret("basic user", auth.Username) + " + ':' + " + w.secret("basic password", auth.Password)
		headers["authorization"] = cmp.Or(headers["authorization"], "'Basic ' + Buffer.from("+credentials+").toString('base64')")
	}
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		fields = append(fields, js.String(name)+": "+headers[name])
	}
	sites := []string{"baseURL"}
	for _, origin := range w.Project.Origins {
		sites = append(sites, js.String(origin))
	}
	return "const headers = " + object(fields) + ";\nawait sendHeaders(page, headers, [" + arguments(sites...) + "]);\n"
}
