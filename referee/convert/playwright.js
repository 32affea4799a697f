// The helpers of an exported test. Each test gets those that it needs. A line "// engine" is replaced by the parts
// of the replay's own page script that the function around it names.

// Follows what the pages do, so that the test can wait as a person would, and see what went wrong.
function watch(firstPage, { ignoreRequests = [], ignoreErrors = [], thirdParties = [], findImages } = {}) {
  const context = everyContext(firstPage);
  const pending = new Set();
  const requests = new Map();
  const navigations = [];
  let signals = [];
  let lastWork = 0;
  let answer;
  let before = { signals: 0, requests: 0 };
  const signal = (kind, text, from) => isIgnored(ignoreErrors, kind, text, from) || signals.push({ kind, text, from });
  const ended = request => {
    if (pending.delete(request)) lastWork = Date.now();
  };
  context.on('request', request => {
    requests.set(request, { method: request.method(), url: request.url(), status: 0, body: '' });
    const isStream = ['eventsource', 'media'].includes(request.resourceType());
    if (!isStream && !ignoreRequests.some(pattern => fitsPattern(pattern, request.url()))) pending.add(request);
  });
  context.on('requestfinished', ended).on('requestfailed', ended).on('response', response => {
    const [request, status] = [response.request(), response.status()];
    if (requests.has(request)) requests.get(request).status = status;
    if (request.isNavigationRequest()) navigations.push(response);
    if (status >= 500) signal('server_errors', `${status} ${request.method()} ${request.url()}`, request.url());
  });
  context.on('weberror', event => {
    const { name, message, stack } = event.error();
    signal('js_errors', name ? `${name}: ${message}` : message, stack?.match(/\n +at .*?(https?:\/\/\S+?):\d+:\d+\)?$/m)?.[1]);
  });
  context.on('console', message => {
    // The browser's own complaints, such as a failed load, come without arguments.
    const isError = ['error', 'assert'].includes(message.type()) && message.args().length > 0;
    if (isError) signal('console_errors', message.text(), message.location().url);
  });
  context.on('dialog', dialog => {
    const { accept = true, value } = answer ?? {};
    answer = undefined;
    return accept ? dialog.accept(value) : dialog.dismiss();
  });
  const isTheirs = address => URL.canParse(address)
    && thirdParties.some(host => [new URL(address).host, new URL(address).hostname].some(name => `.${name}`.endsWith(`.${host}`)));
  const visit = {
    // Waits, ten seconds at most, until no request has been under way for a while. The default outlasts a timer of a second.
    async settled(quiet = 1100) {
      lastWork = Date.now();
      for (const limit = lastWork + 10_000; Date.now() < limit && (pending.size || Date.now() - lastWork < quiet);) {
        await new Promise(resolve => setTimeout(resolve, 25));
      }
      // What is still open is a long poll, and need not be waited for again.
      pending.clear();
      const failed = [...requests].filter(([request, { status }]) => request.resourceType() === 'image' && (status >= 400 || request.failure()));
      for (const frame of findImages ? context.pages().flatMap(page => page.frames()) : []) {
        const broken = await frame.evaluate(findImages, failed.map(([, { url }]) => url)).catch(() => []);
        for (const url of broken) if (!visit.signals('broken_images').includes(url)) signal('broken_images', url, url);
      }
    },
    async step(action) {
      await action;
      await visit.settled(300);
    },
    async tab(page, index) {
      await expect.poll(() => page.context().pages().length, 'the number of open tabs').toBeGreaterThan(index);
      await visit.step(page.context().pages()[index].bringToFront());
      return page.context().pages()[index];
    },
    follow(another) {
      context.add(another);
      before = { signals: signals.length, requests: requests.size };
    },
    answerNextDialog: given => void (answer = given),
    forget() {
      signals = signals.slice(0, before.signals);
      for (const request of [...requests.keys()].slice(before.requests)) requests.delete(request);
    },
    on: context.on,
    pages: context.pages,
    signal,
    recorded: requests,
    signals: kind => signals.filter(heard => heard.kind === kind && !isTheirs(heard.from)).map(heard => heard.text),
    requests: () => [...requests.values()].filter(request => !isIgnoredRequest(ignoreErrors, request)),
    status: page => navigations.findLast(response => response.frame() === page.mainFrame())?.status() ?? 0,
  };
  return visit;
}

// In a pattern, * stands for any run of characters.
const fitsPattern = (pattern, text) => new RegExp(`^${pattern.split('*').map(part => part.replace(/\W/g, '\\$&')).join('.*')}$`).test(text);

function fromEnvironment(name) {
  if (process.env[name] === undefined) throw new Error(`Set the environment variable ${name} to run this test.`);
  return process.env[name];
}

async function throttle(page, { latencyMs, downKbps, upKbps }) {
  const session = await page.context().newCDPSession(page);
  await session.send('Network.enable');
  await session.send('Network.emulateNetworkConditions', {
    offline: false, latency: latencyMs, downloadThroughput: downKbps * 125 || -1, uploadThroughput: upKbps * 125 || -1,
  });
}

// Leads into the element if it is a frame.
async function inside(locator, { wait = true } = {}) {
  if (wait) await locator.first().waitFor({ state: 'attached' });
  const isFrame = await locator.evaluateAll(elements => elements.length > 0 && elements.every(element => element.matches('iframe, frame')));
  return isFrame ? locator.filter({ visible: true }).contentFrame() : locator;
}

// The elements with exactly this text. Failing those, <a>Cart <b>3</b></a> will do for "Cart".
async function exactText(scope, text) {
  const whole = scope.getByText(text, { exact: true });
  return await whole.count() ? whole : whole.or(scope.locator(`text=${JSON.stringify(text)}`));
}

async function fillIn(field, value) {
  const isSelect = await field.evaluate(element => (element.control ?? element).matches('select'));
  await (isSelect ? field.selectOption(value) : field.fill(value));
}

// Types at the end of what is there.
async function typeInto(field, text) {
  await field.evaluate(element => {
    if (element.matches(':focus-within')) return;
    element.focus();
    getSelection().modify('move', 'forward', 'documentboundary');
  });
  await field.pressSequentially(text);
}

// Chooses by label, then by value, in a select or a listbox.
async function chooseOption(control, wanted, { isOpen = false } = {}) {
  if (!isOpen) await control.first().waitFor();
  const labels = await control.evaluateAll(([element]) => {
    const options = (element?.control ?? element)?.options;
    return options && [...options].map(option => option.label);
  });
  if (labels) return control.selectOption(labels.includes(wanted) ? { label: wanted } : wanted);
  const [option, quoted] = ['[role=option]:visible', JSON.stringify(wanted)];
  const frameWithOptions = async () => {
    for (const frame of control.page().frames()) if (await frame.locator(option).count()) return frame;
  };
  if (!isOpen && !await frameWithOptions()) await control.click();
  await expect.poll(async () => !!await frameWithOptions(), 'a listbox is open').toBe(true);
  const frame = await frameWithOptions();
  const byLabel = frame.getByRole('option', { name: wanted, exact: true }).and(frame.locator(option));
  await (await byLabel.count() ? byLabel : byLabel.or(frame.locator(`${option}:is([data-value=${quoted}], [value=${quoted}])`))).click();
}

// Reads the one number in a text, as people write it. The language settles whether 1.299 is above a thousand.
function parseNumber({ text: written, language }) {
  const refuse = reason => {
    throw new Error(`The text ${JSON.stringify(written)} holds ${reason}.`);
  };
  const isDigit = code => /\p{Nd}/u.test(String.fromCodePoint(code));
  const digitOf = code => (isDigit(code - 1) ? (digitOf(code - 1) + 1) % 10 : 0);
  const text = joinCents(written.replace(/\p{Nd}/gu, digit => digitOf(digit.codePointAt(0))).replace(/\p{Cf}/gu, '').replace(/[^\S\n]/g, ' ')
    .replace(/[−–‑‒－]/g, '-').replace(/[’ʼ٬]/g, "'").replace(/[٫．]/g, '.').replace(/，/g, ',')
    .replace(/(\d)(?:\n([.,])\n?|([.,])\n)(\d\d)\b/g, '$1$2$3$4'));
  const figures = [...text.matchAll(/\b\d{1,3}(?: \d{3})+(?:[.,]\d+)?\b|\d+(?:[.,']\d+)*/g)];
  const figure = figures.length > 1 ? text.match(/(?<=^\D*)\d{1,3}(?: \d{3})+(?:[.,]\d+)?(?=\D*$)/) : figures[0];
  if (!figure) refuse(figures.length ? 'several numbers' : 'no number');
  let [before, digits] = [text.slice(0, figure.index), figure[0]];
  const around = surroundingsOf(before, digits, text.slice(figure.index + digits.length));
  if (around.doubt) refuse(around.doubt);
  if (/(?:^|[\s\p{Sc}(+-])[.,]$/u.test(before)) [before, digits] = [before.slice(0, -1), `0.${digits}`];

  const [, head, mark, tail] = digits.match(/^(.*)([.,])(.*)$/) ?? [];
  const localMark = new Intl.NumberFormat(language).format(1.5).includes(',') ? ',' : '.';
  const hasFraction = mark && !head.includes(mark) && (tail.length !== 3 || head.length > 3 || head[0] === '0' || mark === localMark);
  const [whole, fraction] = hasFraction ? [head, tail] : [digits, '0'];
  const grouped = whole.replaceAll(whole.match(/\D/)?.[0] ?? '_', '_');
  const value = Number(`${grouped.replaceAll('_', '')}.${fraction}e${around.inCents ? -2 : 0}`);
  if (!/^(?:\d+|[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3})$/.test(grouped) || !Number.isFinite(value)) refuse('digits that do not make one number');
  const minus = /(?:(?:^|[^\p{L}\d-]|\b[A-Z]{3} )-|^- )(?:(?:\p{L}{0,3}\p{Sc}|[A-Z]{3}|kr\.?) ?)?$/u;
  return value && (around.minusAfter || minus.test(before.replaceAll('\n', ' ').trimStart())) ? -value : value;
}

// Runs in the page.
function findBrokenImages(failedRequests) {
  // engine
  return brokenImages(failedRequests);
}
