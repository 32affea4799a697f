// Has Playwright answer every matcher for every locator of a table of pages.
import { answer, expect, launch, serve } from './site.mjs';

const STATES = ['toBeVisible()', 'toBeVisible({ visible: false })', 'toBeHidden()', 'toBeAttached()', 'toBeAttached({ attached: false })', 'toBeEnabled()',
  'toBeDisabled()', 'toBeChecked()', 'toBeChecked({ checked: false })', 'toBeEditable()', 'toBeFocused()', 'toBeEmpty()', 'toHaveCount(1)', 'toHaveCount(0)'];
const TEXTS = ["toHaveText('Your cart (2)')", "toHaveText('your CART (2)', { ignoreCase: true })", "toHaveText('YOUR CART', { useInnerText: true })",
  'toHaveText(/^Your cart/)', 'toHaveText(/CART/i, { ignoreCase: false })', "toHaveText('')", "toContainText('r  cart')", "toContainText('your')",
  "toHaveText(['Hose', /^R/, 'Pot'])", 'toHaveText([])', "toContainText(['Ho', 'Pot'])", "toContainText(['Pot', 'Ho'])", "toHaveAccessibleName('Send')"];
const VALUES = ["toHaveValue(' 2')", 'toHaveValue(/^l$/)', "toHaveValue('')", "toHaveAttribute('href')", "toHaveAttribute('href', '/next')",
  "toHaveAttribute('href', '/NEXT', { ignoreCase: true })", "toHaveAttribute('download', '')", "toHaveClass('tab active')", "toHaveClass('active')",
  'toHaveClass(/active/)', "toHaveClass(['tab active', 'tab'])", "toContainClass('active tab')", "toContainClass(['active', 'tab'])", "toHaveId('next')"];

const byID = ids => ids.split(' ').map(id => `locator('#${id}')`);
const COUNTS = ['toHaveCount(0)', 'toHaveCount(1)', 'toHaveCount(2)', "toHaveId('it')"];

const PAGES = {
  '/states': {
    html: `<p id="shown">Hi</p><p id="hidden" hidden>Bye</p><p id="clear" style="opacity:0">Hi</p><p id="flat"></p><p id="unseen" style="visibility:hidden">Hi</p>
      <div id="contents" style="display:contents">Hi</div><fieldset id="set" disabled><legend><button id="legend">A</button></legend><button id="pay"><b id="inner">Pay</b></button></fieldset>
      <div id="group" aria-disabled="true"><button id="soft">Undo</button><span id="plain">Hi</span></div><label id="label">Gift <input id="on" type="checkbox" checked></label>
      <input id="radio" type="radio"><div id="switch" role="switch" aria-checked="true">On</div><input id="fixed" readonly value="x"><textarea id="notes" autofocus></textarea>
      <div id="editor" contenteditable> </div><div id="picture"><img alt="" width="9" height="9"></div><details><summary>More</summary><p id="folded">Hi</p></details>`,
    locators: [...byID('shown hidden clear flat unseen contents set legend pay inner group soft plain label on radio switch fixed notes editor picture folded none'), "locator('p')"],
    matchers: STATES,
  },
  '/texts': {
    html: `<h1 id="head" style="text-transform:uppercase">  Your\n cart <span hidden>(2)</span><style>b {}</style></h1><p id="spaces">Your&nbsp;ca&shy;rt (2)</p>
      <ul><li>Hose</li><li>Rake</li><li hidden>Pot</li></ul><input id="send" type="submit" value="Send"><p id="blank"> </p>
      <div id="host"><template shadowrootmode="open">Your cart (2)</template></div>`,
    locators: [...byID('head spaces send blank host none'), "locator('li')", "getByRole('listitem')"],
    matchers: TEXTS,
  },
  '/values': {
    html: `<label id="label">Amount <input id="amount" value=" 2"></label><select id="size"><option value="s">Small<option value="l" selected>Large</select>
      <textarea id="notes"></textarea><a id="next" class="tab active" href="/next" download>Next</a><a id="last" class="tab">Last</a>`,
    locators: [...byID('label amount size notes next last none'), "locator('a')"],
    matchers: VALUES,
  },
  '/page?step=2#top': {
    html: '<title> The\n shop </title>',
    locators: [''],
    matchers: ["toHaveURL('/page?step=2#top')", "toHaveURL('/page')", "toHaveURL('/PAGE?step=2#top', { ignoreCase: true })", 'toHaveURL(/step=2/)',
      "toHaveTitle('The shop')", "toHaveTitle('the shop')", 'toHaveTitle(/^The s/)'],
  },
  '/locators': {
    html: `<style>.star::after { content: "*" / "needed" } .count::before { content: counter(n) ". " }</style>
      <ul><li>Hose <b>Sale</b><button aria-describedby="last">Add</button></li><li>Rake <button id="it" title="Heavy">Add</button></li></ul><p id="last" hidden>Last one</p>
      <button hidden>Add</button><a href="/" class="count">Step <img alt="one"> <span aria-hidden="true">x</span></a><label class="star">Town <input placeholder="Leeds"></label>
      <span id="cap" hidden>Basket <i>total</i></span><div role="status" aria-labelledby="cap">9</div><svg role="img" width="9" height="9"><title>Logo</title></svg>
      <label><input type="checkbox"> Flash <input value="3"> times</label><details open><summary>More</summary></details><header>Top</header><main><header>In</header></main>
      <div><template shadowrootmode="open"><button>Deep <slot></slot></button></template>slot</div><button role="bogus tab" aria-selected="true">Tab</button>
      <table role="presentation"><tr><td>Layout</td></tr></table><iframe srcdoc="<button>Framed</button><iframe srcdoc='<a href=x>Twice</a>'></iframe>"></iframe>`,
    locators: ["getByRole('button', { description: 'last one' })", "getByRole('button', { description: 'Heavy', exact: true })", "getByRole('button', { name: 'Add' })",
      "getByRole('button', { name: 'Add', includeHidden: true }).filter({ visible: false })", "getByRole('link', { name: 'Step one', exact: true })",
      "getByRole('textbox', { name: 'Town needed', exact: true })", "getByRole('textbox', { name: 'Townneeded' })", "getByRole('status', { name: 'Basket total' })", "getByLabel('Basket')",
      "getByRole('img', { name: 'Logo' })", "getByRole('checkbox', { name: 'Flash 3 times' })", "getByRole('banner')",
      "getByRole('button', { name: 'Deep slot' })", "getByRole('tab', { selected: true })", "getByRole('cell')", "getByRole('button').last()", "getByText('Add').nth(1)",
      "getByRole('button').within(page.getByRole('listitem').filter({ hasText: 'Rake' }))", "locator('li').locator(page.getByRole('button').first())", "getByText('Add').visible()",
      "locator('text=\"Hose\"')", "locator('text=hose')", "locator('li >> nth=1 >> button')", "locator('li').locator(':scope > button')", "locator('li').locator(':scope')",
      "locator('li:has-text(\"rake\") button')", "locator(':text-matches(\"^ad+$\", \"i\")').nth(1)", "locator('li').filter({ has: page.locator('xpath=./b') })",
      "frameLocator().getByRole('button', { name: 'Framed' })", "frameLocator().getByRole('link', { name: 'Twice' })", "frameLocator('iframe').first().getByRole('button')",
      "frameLocator('iframe').owner()", "locator('iframe').getByRole('button')", "getByPlaceholder(/^lee/i)", "getByTitle('heavy').describe('The rake')"],
    matchers: COUNTS,
    onlyAsItIs: true,
  },
};

const base = await serve((request, response) => response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
  .end(`<!doctype html><link rel="icon" href="data:,">${Object.entries(PAGES).find(([path]) => path.startsWith(request.url))?.[1].html}`));

// An error is no answer, and for Referee it blocks the attempt.
async function resultOf(page, selector, matcher) {
  const ask = new Function('page', 'expect', `return expect(${selector ? `page.${selector}` : 'page'}).${matcher}`);
  // Playwright makes its first try whatever the timeout.
  const message = await ask(page, expect.configure({ timeout: 1 })).then(() => '', error => error.message);
  if (/strict mode violation|Not a checkbox|Not an input|is not an <input>/.test(message)) return 'blocked';
  return message ? 'failed' : 'passed';
}

const browser = await launch();
const pages = [];
for (const [path, { locators, matchers, onlyAsItIs }] of Object.entries(PAGES)) {
  const page = await browser.newPage({ baseURL: base });
  await page.goto(path);
  const questions = [];
  for (const selector of locators) {
    for (const matcher of onlyAsItIs ? matchers : matchers.flatMap(plain => [plain, `not.${plain}`])) {
      questions.push({ selector, matcher, result: await resultOf(page, selector, matcher) });
    }
  }
  pages.push({ path, ready: 'html', questions });
}
await browser.close();
answer(base, pages);
