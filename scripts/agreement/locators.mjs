// Has Playwright write its own locator for the elements of real applications.
//   node locators.mjs [PACKAGE@VERSION/PAGE...]
import { install, serveApps } from './apps.mjs';
import { answer, launch } from './site.mjs';

const MOST_ON_A_PAGE = 90;
const USUAL_PAGES = [
  ...['index', 'tables', 'login', 'cards'].map(page => `startbootstrap-sb-admin-2@4.1.4/${page}.html`),
  ...['vanillajs', 'react'].map(app => `todomvc@0.1.1/examples/${app}/index.html`),
  ...['forms/advanced', 'calendar', 'mailbox/compose', 'examples/contacts'].map(page => `admin-lte@3.2.0/pages/${page}.html`),
];

// Runs in the page. An element's mark is its place, which is the same in every visit, and which no locator uses.
function markElements() {
  const mark = (parent, path) => [...parent.children, ...parent.shadowRoot?.children ?? []].forEach((child, i) => {
    if (child.getAttribute('data-place') !== `${path}/${i}`) child.setAttribute('data-place', `${path}/${i}`);
    mark(child, `${path}/${i}`);
  });
  addEventListener('load', () => setTimeout(() => {
    mark(document.body, '');
    document.documentElement.setAttribute('data-marked', '');
  }, 500));
}

const base = await serveApps(`(${markElements})()`);

async function questionsOn(page) {
  const places = await page.locator('[data-place]').filter({ visible: true }).evaluateAll(elements => elements
    .filter(element => element.matches('a, button, input, select, textarea, img, label, summary, td, th, tr, li, [role]')
      || [...element.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim()))
    .map(element => element.getAttribute('data-place')));
  const step = Math.max(places.length / MOST_ON_A_PAGE, 1);
  const questions = [];
  for (let i = 0; i < places.length; i += step) {
    const locator = await page.locator(`[data-place="${places[Math.floor(i)]}"]`).normalize();
    // It may name the button around a text, as it does when it records a click.
    const place = await locator.getAttribute('data-place');
    questions.push({ selector: String(locator), matcher: `toHaveAttribute('data-place', '${place}')`, result: 'passed' });
  }
  return questions;
}

const browser = await launch();
const pages = [];
for (const path of process.argv.length > 2 ? process.argv.slice(2) : USUAL_PAGES) {
  install(path.match(/^.+?@[^/]+/)[0]);
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(`${base}/${path}`);
  await page.locator('[data-marked]').waitFor({ state: 'attached' });
  pages.push({ path: `/${path}`, ready: '[data-marked]', questions: await questionsOn(page) });
  await page.close();
}
await browser.close();
answer(base, pages);
