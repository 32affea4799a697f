package convert

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/recording"
	"referee/referee/js"
)

// Shorter texts are looked for only where they were typed, since ordinary words hold them too.
const shortestPassword = 4

var (
	passwordName = regexp.MustCompile(`(?i)pass[ _-]?(w(or)?[dt]|code|phrase)|pwd|contraseña|mot de passe|kennwort|senha|wachtwoord|hasło|пароль|密码|パスワード`)
	// secretName counts only where the field's type is not known.
	secretName = regexp.MustCompile(`(?i)secret|\b(pass|pw|pin|otp|token|api[ _-]?key)\b`)
	// besideSending is what people click between typing a password and sending it.
	besideSending = regexp.MustCompile(`(?i)checkbox|radio|switch|textbox|getByLabel|getByPlaceholder|remember|show|reveal|stay signed|keep me`)
)

func (p *playwrightImport) typesPassword(step recording.Step) bool {
	switch {
	case step.Action != models.ActionFill && step.Action != models.ActionType:
		return false
	case step.Value == "":
		// The value of process.env is not known, and clearing a field gives nothing away.
		return step.Field == recording.FieldPassword
	default:
		return step.Field == recording.FieldPassword || slices.Contains(p.recorded.Passwords, step.Value) ||
			passwordName.MatchString(step.Selector) || step.Field == recording.FieldUnknown && secretName.MatchString(step.Selector)
	}
}

func (p *playwrightImport) notePasswords() {
	for _, step := range p.recorded.Steps {
		if p.typesPassword(step) {
			p.recorded.Passwords = append(p.recorded.Passwords, step.Value)
		}
	}
}

func (p *playwrightImport) masked(text string) string {
	for _, password := range p.recorded.Passwords {
		if len(password) < shortestPassword {
			continue
		}
		inCode, inJSON := js.String(password), jsonText(password)
		for _, form := range []string{password, url.QueryEscape(password), url.PathEscape(password), inCode[1 : len(inCode)-1], inJSON, jsonText(inCode[1 : len(inCode)-1])} {
			text = strings.ReplaceAll(text, form, models.Masked)
		}
	}
	return text
}

func jsonText(text string) string {
	quoted, _ := json.Marshal(text) // A text can always be written.
	return string(quoted[1 : len(quoted)-1])
}

// withoutLogin leaves out the steps up to the one that sends the first password, for which the account stands.
func (p *playwrightImport) withoutLogin(steps []recording.Step) []recording.Step {
	typed := slices.IndexFunc(steps, p.typesPassword)
	if typed < 0 {
		return steps
	}
	if p.Account == "" {
		p.refuse("setup.account", "step %d types a password into %s, and a bundle must hold none; name one of the project's accounts (--account), and the login is left out",
			typed+1, steps[typed].Selector)
		return steps
	}
	sent := slices.IndexFunc(steps[typed:], sendsForm)
	if sent < 0 {
		p.refuse("steps", "step %d types a password that no later step sends, so it is no login that an account could stand for", typed+1)
		return steps
	}
	rest := steps[typed+sent+1:]
	p.warn("Steps 1 to %d are the login, and are left out: each replay signs in as %s.", typed+sent+1, p.Account)
	if again := slices.IndexFunc(rest, p.typesPassword); again >= 0 {
		p.refuse("steps", "a password is typed into %s after the login, and a bundle must hold none; write those steps by hand, with a fresh value", rest[again].Selector)
	}
	return rest
}

func sendsForm(step recording.Step) bool {
	return step.Action == models.ActionPress && strings.HasSuffix(step.Key, "Enter") ||
		(step.Action == models.ActionClick || step.Action == models.ActionDblclick) && !besideSending.MatchString(step.Selector)
}

// refusePasswordsIn is the last guard: a password may also stand in an address, an expect or the title.
func (p *playwrightImport) refusePasswordsIn(b models.Bundle) {
	texts := []string{b.Title}
	for _, step := range b.Steps {
		texts = append(texts, step.URL, step.Selector, step.To, step.Value, step.Matcher)
	}
	for _, observation := range b.Observe {
		texts = append(texts, observation.Selector, observation.Matcher)
	}
	if all := strings.Join(texts, "\n"); len(p.faults) == 0 && p.masked(all) != all {
		p.refuse("steps", "the password also stands in the title, an address, a locator, a typed text or an expect, and a bundle must hold none; write the bundle by hand")
	}
}
