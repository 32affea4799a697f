// Package recording reads what Playwright has kept of a visit: a trace, the saved session of its MCP server, or a script.
package recording

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"referee/models"
	"referee/referee/internal/playwright/script"
)

// Recording is a visit as steps. It may hold passwords.
type Recording struct {
	// Kind says what it was read from, such as "a Playwright trace".
	Kind  string
	Title string
	Setup models.Setup
	// BaseURL is the one that its addresses are relative to, if it says.
	BaseURL string
	Steps   []Step
	// Claims are the expects that say what should hold: the one that failed, or those that end a script.
	Claims []Step
	// ClaimFailed is set if the claim is known not to hold.
	ClaimFailed bool
	// NoClaim says why there are none.
	NoClaim string
	// Lost names what changed the page, and is no step.
	Lost     []string
	Warnings []string
	// Passwords are the texts that the recording shows in password fields.
	Passwords []string
}

// Step is a step with what the recording says of it.
type Step struct {
	models.Step
	// At is the address of the page that it was done on, if that is known.
	At    string
	Field Field
}

// Field is what is known of the field that a step types into.
type Field int

// The kinds of field.
const (
	FieldUnknown Field = iota
	FieldPlain
	FieldPassword
)

func (r *Recording) warn(format string, args ...any) {
	r.Warnings = addOnce(r.Warnings, fmt.Sprintf(format, args...))
}

// addOnce also keeps a list short enough for a person.
func addOnce(list []string, text string) []string {
	const most = 30
	switch {
	case slices.Contains(list, text), len(list) > most:
		return list
	case len(list) == most:
		return append(list, "There is more of this kind.")
	default:
		return append(list, text)
	}
}

// IsTrace reports whether a file is a trace.zip, or one .trace of it.
func IsTrace(file []byte) bool {
	first, _, _ := bytes.Cut(file, []byte("\n"))
	return isZip(file) || bytes.HasPrefix(first, []byte("{")) && bytes.Contains(first, []byte(`"type":"context-options"`))
}

// ReadText reads a session or a script, and tells them apart by their content.
func ReadText(text string) (Recording, error) {
	if strings.Contains(text, toolCall) {
		return readSession(text)
	}
	return readScript(text)
}

func readScript(code string) (Recording, error) {
	var reader script.Reader
	steps, refused := reader.Read(code)
	if len(refused) > 0 {
		refusal := &models.Error{Kind: models.ErrInvalid, Message: NotImported}
		for _, fault := range refused {
			refusal.Faults = append(refusal.Faults, models.Fault{Line: fault.Line, Message: fault.Message})
		}
		return Recording{}, refusal
	}
	r := Recording{Kind: "a Playwright script", Title: reader.Title, NoClaim: "the script does not end with an expect"}
	end := len(steps)
	for end > 0 && steps[end-1].Asserts {
		end--
	}
	r.Steps, r.Claims = fromCode(steps[:end], ""), fromCode(steps[end:], "")
	return r, nil
}

func fromCode(steps []script.Step, at string) (read []Step) {
	for _, step := range steps {
		field := FieldUnknown
		if step.Secret {
			field = FieldPassword
		}
		read = append(read, Step{Step: step.Step, At: at, Field: field})
	}
	return read
}

// NotImported is the message of an error that lists faults.
const NotImported = "the recording cannot be imported"

func invalid(format string, args ...any) error {
	return &models.Error{Kind: models.ErrInvalid, Message: NotImported, Faults: []models.Fault{{Message: fmt.Sprintf(format, args...)}}}
}
