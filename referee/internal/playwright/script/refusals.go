package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"referee/referee/internal/playwright/syntax"
)

// errReads marks a refused call that changes nothing on the page.
var errReads = errors.New("only reads the page")

const asObjects = ", among steps in place of a script"

// refusals has the calls that people most often bring, with what to write instead.
var refusals = []struct {
	names, instead string
	reads          bool
}{
	{names: "evaluate evaluateHandle evaluateAll $eval $$eval addInitScript addScriptTag addStyleTag dispatchEvent exposeFunction setContent",
		instead: "do what a person would, with click, fill and press"},
	{names: "route unroute routeFromHAR routeWebSocket", instead: "a replay sees the real site, so remove the mock and make the data through the site"},
	{names: "waitForFunction waitForResponse waitForRequest", instead: "the page settles after each step, so remove it, or expect what a person would see"},
	{names: "waitForEvent newPage bringToFront", instead: `for a new tab write "tab 1", and for a file chooser an upload step` + asObjects},
	{names: "setInputFiles setFiles", instead: "write {action: upload, selector, files}" + asObjects},
	{names: "request", instead: "write {action: request, url, method, body}" + asObjects},
	{names: "mouse touchscreen", instead: "click an element, with position if the place matters, or use dragTo or scrollIntoViewIfNeeded"},
	{names: "focus blur tap selectText", instead: "click the element, or press a key such as Tab"},
	{names: "clock", instead: "give the time under setup"},
	{names: "emulateMedia", instead: "give color_scheme under setup"},
	{names: "context addCookies storageState", instead: "name an account under setup"},
	{names: "screenshot pdf ariaSnapshot pause highlight console print", instead: "remove it: each replay keeps its own evidence", reads: true},
	{names: "textContent innerText innerHTML inputValue allTextContents allInnerTexts getAttribute count all isVisible isHidden isEnabled isDisabled isChecked boundingBox url title content",
		instead: "expect it of the locator, as in expect(locator).toHaveText('1'), or observe it for a condition", reads: true},
}

func refusalOf(links []syntax.Link) error {
	for _, link := range links {
		for _, refusal := range refusals {
			switch {
			case !slices.Contains(strings.Fields(refusal.names), link.Name):
			case refusal.reads:
				return fmt.Errorf("%s %w; %s", link.Name, errReads, refusal.instead)
			default:
				return fmt.Errorf("%s has no meaning as steps; %s", link.Name, refusal.instead)
			}
		}
	}
	return nil
}
