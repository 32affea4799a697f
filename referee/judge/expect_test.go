package judge_test

import (
	"fmt"
	"testing"

	"referee/models"
)

func TestExpectsAndTime(t *testing.T) {
	t.Parallel()
	// The button says its texts in turn, each after a wait.
	saying := func(texts string) pages {
		return pages{"/": page(`<button onclick="for (const [ms, text] of ` + texts + `) setTimeout(say, ms, text)">Save</button><p id="out">Nothing</p>`)}
	}
	script := func(lines ...string) string {
		code := "await page.goto('/'); await page.getByRole('button').click();"
		for _, line := range lines {
			code += "\nawait " + line + ";"
		}
		return fmt.Sprintf("script: %q", code)
	}
	const saved = "expect(page.locator('#out')).toHaveText('Saved'"
	briefly, late := saying("[[100, 'Saved'], [700, 'Nothing']]"), saying("[[6500, 'Saved']]")
	playScenes(t, map[string]scene{
		"a message that goes again":   {briefly, "", script(saved + ")"), held},
		"and before a further step":   {briefly, "", script(saved+")", "page.reload()", "expect(page).toHaveURL('/')"), held},
		"not once a wait is over":     {briefly, "", script("page.waitForTimeout(900)", saved+", { timeout: 100 })"), reproduced},
		"what the step did away with": {briefly, "", script("expect(page.locator('#out')).not.toHaveText('Nothing', { timeout: 100 })"), reproduced},
		"too late":                    {late, "", script(saved + ", { timeout: 500 })"), reproduced},
		"within its timeout":          {late, "", script(saved + ", { timeout: 30000 })"), held},
		"a clock fails, and is not unsettled": {
			pages{"/": page(`<button>Save</button><p id="out"></p><script>setInterval(() => say(Date.now()), 200)</script>`)}, "", script(saved + ", { timeout: 500 })"), reproduced,
		},
		"a wait is never the condition": {
			briefly, "", script("page.waitForURL('**/paid', { timeout: 100 })", saved+")"), blockedBy(models.CauseUnusable, "did not hold within 0.1 s: it has the address"),
		},
		"a fresh value": {
			pages{"/": page(`<input oninput="say(value)"><p id="out"></p>`)}, "",
			"fresh: {name: word}\nscript: page.goto('/'); page.locator('input').fill('{{name}}'); expect(page.locator('#out')).toHaveText('{{name}}')", held,
		},
		"a login in code": {
			pages{"/": page(`<input oninput="say(value)"><p id="out"></p>`)}, `accounts: {sam: {login: ["page.goto('/')", "page.locator('input').fill('hi')", "expect(page.getByText('hi')).toBeVisible()"]}}`,
			"setup: {account: sam}\nscript: page.goto('/'); expect(page.locator('#out')).toBeEmpty()", held,
		},
	})
}

func TestAStepThatFindsNothingNamesNearMatches(t *testing.T) {
	t.Parallel()
	shop := pages{
		"/": page(`<a href="/open">4 Open</a><b data-testid="badge">0</b><button id="pay-now">Pay</button><iframe src="/card"></iframe>
			<ul><li>Hose <button>Add to basket</button></li><li>Rake <button>Add to basket</button></li></ul>`),
		"/card": page(`<label>Card number <input></label>`),
	}
	scenes := map[string]scene{}
	for selector, near := range map[string]string{
		`role=link[name="Open"]`:                        `near matches: getByRole('link', { name: '4 Open', exact: true })`,
		`getByRole('button', { name: '4 Open' })`:       `near matches: getByRole('link', { name: '4 Open', exact: true })`,
		`getByTestId('bagde')`:                          `near matches: getByTestId('badge')`,
		`#paynow`:                                       `near matches: getByRole('button', { name: 'Pay', exact: true })`,
		`text=Add to cart`:                              `getByRole('button', { name: 'Add to basket', exact: true }) (2 matches)`,
		`frameLocator('iframe').getByLabel('Card no.')`: `near matches in that frame: getByRole('textbox', { name: 'Card number', exact: true })`,
	} {
		finding := fmt.Sprintf("rule: no-js-error\nsteps: [goto /, {action: click, timeout_ms: 100, selector: %q}]", selector)
		scenes[selector] = scene{shop, "", finding, blockedBy(models.CauseMissing, near)}
	}
	playScenes(t, scenes)
}
