// The helpers with which an exported test reaches the site, and signs in.

// Stands for the contexts of all accounts at once.
function everyContext(firstPage) {
  const contexts = [firstPage.context()];
  const listeners = [];
  const all = {
    on(event, listener) {
      listeners.push([event, listener]);
      for (const context of contexts) context.on(event, listener);
      return all;
    },
    add(context) {
      contexts.push(context);
      for (const [event, listener] of listeners) context.on(event, listener);
    },
    pages: () => contexts.flatMap(context => context.pages()),
  };
  return all;
}

// Each host covers its subdomains, and any port unless it names one.
function hostsCover(hosts, { hostname, port, protocol }) {
  const names = [hostname, `${hostname}:${port || (/^(https|wss):/.test(protocol) ? 443 : 80)}`];
  return hosts.some(host => names.some(name => `.${name}`.endsWith(`.${host}`)));
}

function proxyAt(address, bypass) {
  const { origin, username, password } = new URL(address);
  return {
    server: origin,
    username: decodeURIComponent(username) || undefined,
    password: username ? decodeURIComponent(password) : undefined,
    bypass: bypass.flatMap(host => (/^[[\d.]/.test(host) ? [host] : [host, `.${host}`])).join(',') || undefined,
  };
}

// What is known of the site in each context.
const sites = new WeakMap();

const isFirstParty = (context, address) => sites.get(context).origins.includes(new URL(address).origin);

// Unlike extraHTTPHeaders, this keeps the headers from third parties.
async function enterSite(visit, page, { baseURL, origins = [], headers: gate, block = [] }, account) {
  const context = page.context();
  const headers = { ...gate, ...account };
  sites.set(context, { baseURL, headers, ownFrames: new Set(), origins: [baseURL, ...origins].filter(Boolean).map(site => new URL(site).origin) });
  if (Object.keys(headers).length) {
    await context.route(url => isFirstParty(context, url), (route, request) => (
      isIntercepted(context, request) ? route.continue() : route.continue({ headers: { ...request.headers(), ...headers } })));
  }
  if (block.length) {
    await context.route(url => hostsCover(block, url), route => route.abort('blockedbyclient'));
    await context.routeWebSocket(url => hostsCover(block, url), socket => socket.close());
  }
  await intercept(visit, page);
  // A tab may close before it has been set up.
  context.on('page', tab => intercept(visit, tab).catch(() => {}));
}

function isIntercepted(context, request) {
  try {
    return sites.get(context).ownFrames.has(request.frame());
  } catch {
    // A service worker has no frame, and neither has a tab's first request.
    return false;
  }
}

// A route's headers would follow a redirect to another host. And Playwright neither routes nor reports the request
// of a link with the attribute download, which has no network id.
async function intercept(visit, page) {
  const { origins, headers, ownFrames } = sites.get(page.context());
  const session = await page.context().newCDPSession(page);
  session.on('Fetch.requestPaused', ({ requestId, networkId, request, responseStatusCode: status, responseErrorReason }) => {
    if (!networkId && status >= 500) visit.signal('server_errors', `${status} ${request.method} ${request.url}`, request.url);
    const isUnsent = Object.keys(headers).length && !status && !responseErrorReason;
    const sent = isUnsent ? [...Object.entries(request.headers).filter(([name]) => !(name.toLowerCase() in headers)), ...Object.entries(headers)] : undefined;
    session.send('Fetch.continueRequest', { requestId, headers: sent?.map(([name, value]) => ({ name, value })) }).catch(() => {});
  });
  const patterns = origins.flatMap(origin => ['Request', 'Response'].map(requestStage => ({ urlPattern: `${origin}/*`, requestStage })));
  await session.send('Fetch.enable', { patterns });
  ownFrames.add(page.mainFrame());
}

// Calls the site with the page's cookies. It follows a redirect only within the site, so that the headers stay there.
async function callSite(page, address, { method = 'GET', headers, body } = {}, heard = () => {}) {
  const site = sites.get(page.context());
  let url = new URL(address, site.baseURL).href;
  for (let redirects = 0; ; redirects++) {
    const data = body === undefined ? undefined : Buffer.from(body);
    const answer = await page.request.fetch(url, { method, headers: { ...site.headers, ...headers }, data, maxRedirects: 0, timeout: 30_000 });
    await heard(method, answer);
    const { location } = answer.headers();
    if (![301, 302, 303, 307, 308].includes(answer.status()) || !location || redirects === 10) return answer;
    url = new URL(location, url).href;
    if (!isFirstParty(page.context(), url)) return answer;
    if (answer.status() < 307 && method !== 'HEAD') [method, body] = ['GET', undefined];
  }
}

async function requireHealth(page, address, contains) {
  const answer = await callSite(page, address);
  if (!answer.ok()) throw new Error(`The site is down: its health page answered ${answer.status()}.`);
  if (!(await answer.text()).includes(contains)) throw new Error(`The site is down: its health page lacks ${JSON.stringify(contains)}.`);
}

// An error page would pass many a check, so it is allowed only where the check is about it.
async function openPage(page, address, { refusals, clientErrors, serverErrors } = {}) {
  const answer = await page.goto(address);
  const status = answer?.status() ?? 200;
  const { baseURL } = sites.get(page.context());
  const isBaseError = status === 500 && baseURL && page.url() === new URL(baseURL).href;
  if (baseURL && !isBaseError && (status >= 500 || answer?.request().redirectedFrom())) {
    const home = await callSite(page, baseURL);
    if (home.status() >= 500) throw new Error(`The site is down: ${baseURL} answered ${home.status()}.`);
  }
  const allowed = status >= 500 ? serverErrors : [401, 403, 407].includes(status) ? refusals : clientErrors;
  if (status >= 400 && !allowed) throw new Error(`${page.url()} answered ${status}.`);
}

// A session that has run out would have the login form judged.
async function requireNoLoginForm(page, address) {
  const asked = new URL(address, sites.get(page.context()).baseURL);
  const reached = new URL(page.url());
  const pathOf = url => url.origin + url.pathname.replace(/\/$/, '');
  if (pathOf(asked) !== pathOf(reached) && await page.locator('input[type=password]:visible').count()) {
    throw new Error(`The account is not signed in: ${asked.pathname} led to the password form at ${reached.pathname}.`);
  }
}

// The new context has the test's options, but for the first account's storage.
async function openBrowser(visit, browser, storageState = { cookies: [], origins: [] }) {
  const context = await browser.newContext({ storageState });
  visit.follow(context);
  return context.newPage();
}

// Gives a function that leaves one account's page as it is, and returns another's.
function accountSwitch(firstPage, current, openers) {
  const pages = new Map();
  firstPage.context().on('close', () => Promise.allSettled([...pages.values()].map(page => page.context().close())));
  return async (page, account) => {
    pages.set(current, page);
    if (!pages.has(account)) pages.set(account, await openers[account]());
    current = account;
    await pages.get(account).bringToFront();
    return pages.get(account);
  };
}
