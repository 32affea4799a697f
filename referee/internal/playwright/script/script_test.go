package script_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"referee/referee/internal/playwright/matcher"
	"referee/referee/internal/playwright/script"
	"referee/referee/selector"
)

// read has a script and its steps, as people are shown them.
var read = map[string]string{
	`await page.getByRole('button', { name: "Sam's" }).click({ button: 'right', position: { x: 1, y: 2 } });`:             `click getByRole('button', { name: 'Sam\'s' }) (right at 1, 2)`,
	`page.click('#a', { clickCount: 2 }); page.fill('#b', 'x'); page.dragAndDrop('#a', '#b')`:                             `dblclick locator('#a') | fill locator('#b') "x" | drag locator('#a') to locator('#b')`,
	`getByLabel('Size').selectOption([{ value: 'l' }]); getByLabel('Gift').setChecked(false); getByLabel('Note').clear()`: `select getByLabel('Size') "l" | uncheck getByLabel('Gift') | fill getByLabel('Note') ""`,
	"const n = 'Rake', row = page.getByText(`${n} ` + 2); await row.first().waitFor({ state: 'hidden' })":                 `wait_for getByText('Rake 2').first() (hidden)`,
	`await page.waitForLoadState('networkidle'); await page.waitForTimeout(1_500); await browser.close();`:                `wait 1500`,
	`await page.waitForURL('**/cart?{a,b}'); await page.keyboard.type('hi')`:                                              `expect(page).toHaveURL(/^.*\/cart\?(a|b)$/) | type locator(':focus').last() "hi"`,
	"page.once('dialog', d => { console.log(d.message()); d.accept('yes').catch(() => {}) })":                             `dialog accept "yes"`,
	`await expect.soft(page.getByText(new RegExp('a/b', 'i'))).not.toHaveText(['a'], { timeout: 9 })`:                     `expect(getByText(new RegExp('a/b', 'i'))).not.toHaveText(['a'])`,
	`import { test, expect, type Page } from '@playwright/test';
		test.describe('cart', () => {
			test.beforeEach(async ({ page }: { page: Page }) => { await page.goto('/' as string) });
			test('adds', async ({ page }) => { await test.step('look', () => expect(page).toHaveTitle(/Shop/)) });
		});`: `goto / | expect(page).toHaveTitle(/Shop/)`,
	"import re\nfrom playwright.sync_api import Page, expect\n\nasync def test_adds(page: Page) -> None:\n    # It's open\n" +
		"    first_row = page.locator(\"li\").first\n    await first_row.click(modifiers=[\"Shift\"])\n" +
		"    page.once(\"dialog\", lambda dialog: dialog.dismiss())\n    expect(page).not_to_have_url(re.compile(r\"\\d\", re.I | re.M))": `click locator('li').first() (Shift) | dialog dismiss | expect(page).not.toHaveURL(/\d/im)`,
	"    page.goto(\"/\")\n    page.get_by_label(\"Size\").select_option(label=\"Large\")": `goto / | select getByLabel('Size') "Large"`,
}

func TestCodeBecomesSteps(t *testing.T) {
	for code, want := range read {
		steps, faults := new(script.Reader).Read(code)
		var got []string
		for _, step := range steps {
			got = append(got, step.String())
		}
		if diff := cmp.Diff(want, strings.Join(got, " | ")); diff != "" || len(faults) > 0 {
			t.Errorf("%s: %v\n%s", code, faults, diff)
		}
	}
}

// refused has a second line of code, and what is said of it.
var refused = map[string]string{
	`await page.evaluate(() => 1)`:                             "evaluate has no meaning as steps; do what a person would",
	`while (true) page.reload()`:                               "a loop has no meaning",
	`if (await page.getByText('x').isVisible()) page.reload()`: "an if has no meaning",
	`await page.getByText(name).click()`:                       "name is an unknown variable",
	`await page.getByLabel('a').fill(user.name)`:               "fill takes a text, not user.name",
	`await cart.add('Rake')`:                                   "cart is an unknown variable",
	`const cart = new Cart(page)`:                              "page object",
	`await page.getByRef('e15').click()`:                       "e15 is a ref of one snapshot",
	`await page.getByRole('button', { nmae: 'a' }).click()`:    "no option nmae; did you mean name?",
	`await page.getByText('a').click({ force: true })`:         "force is not taken",
	`await page.getByText('a').click({ trial: true })`:         "does not know the option trial",
	`await page.getByText('a')`:                                "this locator does nothing",
	`await page.getByText('a').first.click()`:                  "first needs its brackets",
	`await page.getByLabel('a').selectOption(['a', 'b'])`:      "takes one option",
	`await page.waitForTimeout(10001)`:                         "10000 ms at most",
	`expect(await page.title()).toBe('a')`:                     "this expects a plain value",
	`await expect(page.getByText('a')).toHaveCSS('a', 'b')`:    "toHaveCSS is not a matcher that Referee has",
	`await expect(page).toHaveText('a')`:                       "toHaveText needs a locator",
	`await expect(page.getByText('a'))`:                        "needs one matcher",
	`await page.screenshot()`:                                  "only reads the page",
	`test('a', () => {}); test('b', () => {})`:                 "a second test",
	`await page.goto('/a'`:                                     `Expected ")"`,
	`page.close(); page.reload()`:                              "after the page was closed",
	`page.get_by_text(product_name).click()`:                   "product_name is an unknown variable",
	"'\xf2\xc7'":                                               "does nothing",
	strings.Repeat("(", 100):                                   "nest more than",
}

func TestWhatIsNoStepIsRefusedWithItsLine(t *testing.T) {
	for code, want := range refused {
		_, faults := new(script.Reader).Read("page.goto('/')\n" + code)
		if len(faults) != 1 || faults[0].Line != 2 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("%s: got %+v, want %q on line 2", code, faults, want)
		}
	}
}

func TestConstantsCannotGrowWithoutEnd(t *testing.T) {
	_, faults := new(script.Reader).Read("var a = page.getByText('a');\n" + strings.Repeat("var a = a.or(a).or(a);\n", 200))
	if len(faults) == 0 || !strings.Contains(faults[0].Message, "a is longer than") {
		t.Errorf("got %.200v", faults)
	}
}

// Whatever is read as a step can be read again from the bundle that it is stored in.
func FuzzRead(f *testing.F) {
	for _, table := range []map[string]string{read, refused} {
		for code := range table {
			f.Add(code)
		}
	}
	f.Fuzz(func(t *testing.T, code string) {
		steps, _ := new(script.Reader).Read(code)
		for _, step := range steps {
			if _, err := selector.Parse(step.Selector); err != nil && step.Selector != "" {
				t.Errorf("the selector %s: %v", step.Selector, err)
			}
			if _, err := matcher.Parse(step.Matcher, step.Selector == ""); err != nil && step.Matcher != "" {
				t.Errorf("the matcher %s: %v", step.Matcher, err)
			}
		}
	})
}
