// Has Playwright find controls and fields that work in real applications, by what a person would see of them.
//   node controls.mjs [PACKAGE@VERSION/PAGE...]
import { install, serveApps } from './apps.mjs';
import { answer, launch } from './site.mjs';

const [MOST_CLICKS, MOST_FIELDS] = [16, 3];
const USUAL_PAGES = [
  ...['index', 'tables', 'register'].map(page => `startbootstrap-sb-admin-2@4.1.4/${page}.html`),
  ...['vanillajs', 'react'].map(app => `todomvc@0.1.1/examples/${app}/index.html`),
  ...['form', 'calendar', 'inbox', 'general_elements', 'tables_dynamic', 'form_wizards'].map(page => `gentelella@1.4.0/production/${page}.html`),
  'reveal.js@5.1.0/demo.html', 'startbootstrap-agency@7.0.12/dist/index.html',
];
const CONTROLS = 'button:enabled, a[href]:not([href^=http]):not([href^="//"]), [role=tab]';
const FIELDS = 'input:is(:not([type]), [type=text], [type=search], [type=email]):not([readonly], [disabled], [data-mask], [data-inputmask], [class*=date], [class*=picker], [id*=reserv]), textarea';
const WORDS = 'Garden Rake';

const base = await serveApps();
const browser = await launch();

// The pointer and the focus are taken away first, so that their styles are no change.
async function picture(page) {
  await page.mouse.move(0, 0);
  await page.evaluate(() => document.activeElement?.blur());
  return (await page.screenshot({ animations: 'disabled', type: 'jpeg', quality: 30 })).toString('base64');
}

async function works(page, selector, action) {
  const element = page.locator(selector);
  await element.scrollIntoViewIfNeeded();
  if (action === 'fill') {
    await element.fill(WORDS);
    return await element.inputValue() === WORDS;
  }
  const [address, before, markup] = [page.url(), await picture(page), await page.content()];
  await element.click();
  await page.waitForTimeout(400);
  if (page.url().replace(/#$/, '') !== address) return (await page.request.get(page.url())).ok();
  // Either alone may be the page's own doing, or mere focus styles.
  return await picture(page) !== before && await page.content() !== markup;
}

async function spread(page, css, most) {
  const shown = await page.locator(css).evaluateAll(elements => elements.flatMap((element, i) => (element.checkVisibility({ visibilityProperty: true }) ? [i] : [])));
  return shown.filter((_, i) => Math.floor((i * most) / shown.length) !== Math.floor(((i - 1) * most) / shown.length))
    .map(i => `locator(${JSON.stringify(css)}).nth(${i})`);
}

async function workingControls(name) {
  install(/^.+?@[^/]+/.exec(name)[0]);
  const page = await browser.newPage();
  page.setDefaultTimeout(2000);
  const hosts = new Set();
  page.on('request', request => /^http/.test(request.url()) && !request.url().startsWith(base) && hosts.add(new URL(request.url()).hostname));
  const open = async () => {
    await page.goto('about:blank');
    await page.goto(`${base}/${name}`, { timeout: 30_000 });
    await page.waitForTimeout(400);
  };
  await open();
  const questions = [];
  for (const [action, css, selectors] of [['click', CONTROLS, await spread(page, CONTROLS, MOST_CLICKS)], ['fill', FIELDS, await spread(page, FIELDS, MOST_FIELDS)]]) {
    for (const selector of selectors) {
      await open();
      const worked = await works(page, `${css} >> nth=${/(\d+)\)$/.exec(selector)[1]}`, action).catch(() => false);
      if (worked) questions.push({ selector, action, value: action === 'fill' ? WORDS : '' });
    }
  }
  await page.close();
  return { path: `/${name}`, questions, hosts: [...hosts] };
}

const waiting = process.argv.length > 2 ? process.argv.slice(2) : USUAL_PAGES;
const pages = [];
await Promise.all([1, 2, 3].map(async () => {
  while (waiting.length) pages.push(await workingControls(waiting.shift()));
}));
await browser.close();
answer(base, pages);
