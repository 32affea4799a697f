package replay

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"referee/models"
)

var (
	firstWord = regexp.MustCompile(`\pL[\pL\d]*`)
	// A shorter number is a quantity or a price, and another one would ask another question.
	longNumber = regexp.MustCompile(`^\+?[\d ]{2,}\d{4}$`)
)

// MayBeUsedUp reports whether a step types a text that a site could remember, and that could be made unique.
func MayBeUsedUp(step models.Step, fresh models.Fresh) bool {
	for name := range fresh {
		if strings.Contains(step.Value, "{{"+name+"}}") {
			return false
		}
	}
	types := step.Action == models.ActionFill || step.Action == models.ActionType
	return types && (firstWord.MatchString(step.Value) || longNumber.MatchString(step.Value))
}

// uniqueTexts makes typed texts unique, and keeps all else about them: a quote that breaks the site must still break it.
type uniqueTexts struct {
	mark string
	// made has the unique form of each text.
	made map[string]string
}

func (u *uniqueTexts) of(text string) string {
	if u.made == nil {
		u.mark, u.made = randomWord(5), map[string]string{}
	}
	if u.made[text] != "" {
		return u.made[text]
	}
	switch word := firstWord.FindStringIndex(text); {
	case word == nil:
		u.made[text] = fmt.Sprintf("%s%04d", text[:len(text)-4], rand.IntN(10_000))
	case strings.Contains(text, "://"):
		u.made[text] = text + u.mark
	case text == strings.ToUpper(text):
		u.made[text] = text[:word[1]] + strings.ToUpper(u.mark) + text[word[1]:]
	default:
		u.made[text] = text[:word[1]] + u.mark + text[word[1]:]
	}
	return u.made[text]
}

// restore turns what the page shows back into what the finder typed.
func (u *uniqueTexts) restore(text string) string {
	if u.made == nil {
		return text
	}
	for typed, unique := range u.made {
		text = strings.ReplaceAll(text, unique, typed)
	}
	return strings.NewReplacer(u.mark, "", strings.ToUpper(u.mark), "").Replace(text)
}

// inSelector changes a text only where it stands as one, and not as a part of CSS.
func (u *uniqueTexts) inSelector(selector string) string {
	parts := strings.Split(selector, " >> ")
	for typed, unique := range u.made {
		for i, part := range parts {
			if part == "text="+typed {
				part = "text=" + unique
			}
			parts[i] = strings.NewReplacer(`"`+typed+`"`, `"`+unique+`"`, `'`+typed+`'`, `'`+unique+`'`).Replace(part)
		}
	}
	return strings.Join(parts, " >> ")
}

func (u *uniqueTexts) inAddress(address string) string {
	for typed, unique := range u.made {
		whole := regexp.MustCompile(`([/=])` + regexp.QuoteMeta(url.PathEscape(typed)) + `($|[/?&#])`)
		address = whole.ReplaceAllString(address, "${1}"+strings.ReplaceAll(url.PathEscape(unique), "$", "$$")+"${2}")
	}
	return address
}

// makeUnique changes the text of a step that is about to be done, and has all that follows look for the new one.
func (a *attempt) makeUnique(ctx context.Context, i int) {
	check := &a.job.Check
	if !a.job.UniqueTexts || !MayBeUsedUp(a.written.Bundle.Steps[i], check.Bundle.Fresh) {
		return
	}
	// A field that is not there yet is left for the step to wait for.
	if fixed, _, _ := runOn[bool](ctx, a, check.Bundle.Steps[i].Selector, "takesFixedValues", arguments{}); fixed {
		return
	}
	check.Bundle.Steps, check.Bundle.Cleanup = slices.Clone(check.Bundle.Steps), slices.Clone(check.Bundle.Cleanup)
	check.Bundle.Steps[i].Value = a.unique.of(check.Bundle.Steps[i].Value)
	for _, steps := range [][]models.Step{check.Bundle.Steps[i+1:], check.Bundle.Cleanup} {
		for j, step := range steps {
			steps[j].Selector, steps[j].To, steps[j].URL = a.unique.inSelector(step.Selector), a.unique.inSelector(step.To), a.unique.inAddress(step.URL)
		}
	}
	// A confirmation asks for the name of what it deletes.
	for j, step := range check.Bundle.Cleanup {
		if unique := a.unique.made[step.Value]; unique != "" {
			check.Bundle.Cleanup[j].Value = unique
		}
	}
	check.Observe = maps.Clone(check.Observe)
	for name, observation := range check.Observe {
		observation.Selector = a.unique.inSelector(observation.Selector)
		check.Observe[name] = observation
	}
}
