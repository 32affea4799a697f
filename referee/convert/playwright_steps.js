// The helpers for an exported test's steps.

const randomOf = (alphabet, length) => Array.from({ length }, () => alphabet[Math.floor(Math.random() * alphabet.length)]).join('');

const freshWord = () => randomOf('bcdfghjklmnpqrstvwxz', 12);

const freshEmail = () => `${freshWord()}@example.com`;

const freshNumber = () => randomOf('123456789', 1) + randomOf('0123456789', 8);

// What goes wrong here has no bearing on the result.
const cleanUp = steps => steps().catch(error => console.warn(`The cleanup failed: ${error.message}`));

// Sets the files of a field, or answers the chooser that a button opens.
async function uploadFiles(target, files) {
  await target.first().waitFor({ state: 'attached' });
  const isField = await target.evaluateAll(elements => elements.some(element => (element.control ?? element).matches('input[type=file]')));
  if (isField) return target.setInputFiles(files);
  const [chooser] = await Promise.all([target.page().waitForEvent('filechooser'), target.filter({ visible: true }).click()]);
  return chooser.setFiles(files);
}

// Runs in the page. It gives the place of each match that a person could tick, and whether that is done on its label.
function findTickable(elements) {
  // engine
  return elements.flatMap((element, index) => {
    if (!isTickable(element)) return [];
    const { x, y, width, height } = element.getBoundingClientRect();
    const hit = isVisible(element) && element.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
    return [{ index, byLabel: hit !== element && [...element.labels ?? []].some(isVisible) }];
  });
}

// A restyled box is pressed on its label.
async function setTicked(matches, ticked) {
  const find = () => matches.evaluateAll(findTickable);
  await expect.poll(async () => (await find()).length, { message: `the matches of ${matches}`, timeout: 10_000 }).toBe(1);
  const [{ index, byLabel }] = await find();
  const box = matches.nth(index);
  if (!byLabel) return box.setChecked(ticked);
  if (await box.isChecked() === ticked) return undefined;
  const label = await box.evaluateHandle(element => [...element.labels].find(each => each.checkVisibility()));
  await label.click();
  return expect(matches.nth(index)).toBeChecked({ checked: ticked });
}

// Many pages lift a thing only once it has been held, and has moved a little way.
async function dragSlowly(source, target) {
  const { mouse } = source.page();
  const middleOf = async locator => {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const rest = () => new Promise(resolve => setTimeout(resolve, 400));
  await target.waitFor();
  await source.hover();
  await mouse.down();
  await rest();
  const [[x, y], [toX, toY]] = [await middleOf(source), await middleOf(target)];
  const share = Math.min(1, 20 / Math.hypot(toX - x, toY - y));
  await mouse.move(x + (toX - x) * share, y + (toY - y) * share, { steps: 4 });
  await target.scrollIntoViewIfNeeded();
  await mouse.move(...await middleOf(target), { steps: 10 });
  await rest();
  await mouse.up();
}

async function sendRequest(visit, page, address, { method, headers = {}, body }) {
  const named = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  if (isJSON(body)) named['content-type'] ??= 'application/json';
  await callSite(page, address, { method, headers: named, body }, async (sent, answer) => {
    const [url, status] = [answer.url(), answer.status()];
    // The key stands in for a request of the page.
    visit.recorded.set({ resourceType: () => 'fetch' }, { method: sent, url, status, body: await textOfAnswer(answer) });
    if (status >= 500) visit.signal('server_errors', `${status} ${sent} ${url}`, url);
  });
}

function isJSON(text) {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

async function textOfAnswer(answer) {
  if (!/^text\/(?!event-stream)|[/+]json\b/i.test(answer.headers()['content-type'] ?? '')) return '';
  // A redirect has no body, and neither has an answer that the page has left behind.
  const body = await answer.body().catch(() => Buffer.alloc(0));
  return body.subarray(0, 64 * 1024).toString();
}

// Whether a match of the aim lies in the overlay, also by way of shadow roots and frames.
async function liesIn(overlay, aim) {
  const frame = await overlay.ownerFrame();
  for (let element of await aim.elementHandles()) {
    for (let own = await element.ownerFrame(); own !== frame && own.parentFrame(); own = own.parentFrame()) element = await own.frameElement();
    const holds = (outer, inner) => {
      while (inner && inner !== outer) inner = inner.assignedSlot ?? inner.parentNode ?? inner.host;
      return !!inner;
    };
    if (await element.ownerFrame() === frame && await overlay.evaluate(holds, element)) return true;
  }
  return false;
}

// An overlay stays if one of the aims lies in it.
async function putOverlaysAway(visit, overlays, page, aims) {
  for (const { when, within, anywhere } of overlays) {
    const shown = await when(page);
    const [overlay] = await shown.elementHandles();
    if (!overlay || (await Promise.all(aims.map(aim => liesIn(overlay, aim)))).includes(true)) continue;
    const focused = await page.evaluateHandle(() => document.activeElement);
    const own = await within(page);
    await visit.step((await own.count() ? own : await anywhere(page)).click());
    await expect(shown, 'The overlay is put away').toHaveCount(0);
    // The click may have loaded the page anew.
    await focused.evaluate(element => element.focus({ preventScroll: true })).catch(() => {});
  }
}

// An action that has to wait may be waiting for an overlay that came late.
async function despiteOverlays(visit, overlays, aim, act) {
  await putOverlaysAway(visit, overlays, aim.page(), [aim]);
  const action = act();
  const ended = action.then(() => true, () => true);
  while (!await Promise.race([ended, new Promise(resolve => setTimeout(resolve, 1000))])) {
    await putOverlaysAway(visit, overlays, aim.page(), [aim]);
  }
  return action;
}
