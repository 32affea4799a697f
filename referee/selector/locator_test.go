package selector_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"referee/referee/selector"
)

// recorded has selectors as Playwright's traces have them, and their locators.
var recorded = map[string]string{
	`internal:role=button[name="Say \"hi\" >> [now]"s][pressed=true]`:            `getByRole('button', { name: 'Say "hi" >> [now]', exact: true, pressed: true })`,
	`internal:role=heading[level=2][name=/a[\]]\/b/i] >> nth=-1`:                 `getByRole('heading', { name: /a[\]]\/b/i, level: 2 }).last()`,
	`internal:role=img[include-hidden=true][description="x"i]`:                   `getByRole('img', { description: 'x', includeHidden: true })`,
	`li >> internal:has-not-text=/Sam\'s/ >> visible=false`:                      `locator('li').filter({ hasNotText: /Sam\'s/ }).filter({ visible: false })`,
	`internal:label="a\nb"s >> internal:or="internal:text=\"c\"i"`:               `getByLabel('a\nb', { exact: true }).or(page.getByText('c'))`,
	`internal:attr=[alt="a"i] >> internal:describe="The picture"`:                `getByAltText('a')`,
	`#pay >> internal:control=enter-frame >> internal:testid=[data-testid="a"s]`: `locator('#pay').contentFrame().getByTestId('a')`,
	`internal:testid=[data-qa="a"s] >> nth=2`:                                    `locator('internal:testid=[data-qa="a"s]').nth(2)`,
}

func TestARecordedSelectorAndItsLocatorAreTheSame(t *testing.T) {
	for internal, want := range recorded {
		got := selector.AsLocator(internal, "data-testid")
		if got != want {
			t.Errorf("%s is written as %s, want %s", internal, got, want)
		}
		fromInternal, err := selector.Parse(internal)
		fromLocator, otherErr := selector.Parse(got)
		if diff := cmp.Diff(fromInternal, fromLocator, cmpopts.IgnoreFields(selector.Part{}, "Source")); diff != "" || err != nil || otherErr != nil {
			t.Errorf("%s: %v, %v\n%s", internal, err, otherErr, diff)
		}
	}
}

func TestABadLocatorSaysWhatIsWrong(t *testing.T) {
	for locator, want := range map[string]string{
		`getByRole('button').click()`:                     "click is no part of a locator",
		`getByRoel('button')`:                             "did you mean getByRole?",
		`getByText('a'`:                                   "cannot read",
		`getByText(1)`:                                    "takes a text or a regular expression, not 1",
		`locator('li').nth(1.5)`:                          "whole number",
		`frameLocator('iframe')`:                          "it names no element",
		`locator('a').or(frameLocator('f').locator('a'))`: "in the same frame",
		`locator('a').filter({ has: row })`:               "row is an unknown variable",
		`internal:text=Buy`:                               `write "Buy"i`,
		`f1e15`:                                           "is a ref of one snapshot",
		"getByText('a')\n//# sourceMappingURL=/x\n}{":     "cannot read",
	} {
		if _, err := selector.Parse(locator); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", locator, err, want)
		}
	}
}

func FuzzLocators(f *testing.F) {
	for internal, locator := range recorded {
		f.Add(internal)
		f.Add(locator)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parts, err := selector.Parse(text); err == nil && len(parts) == 0 {
			t.Errorf("%q has no parts", text)
		}
		selector.AsLocator(text, "data-testid")
	})
}
