// The helpers with which an exported test hears what a page does that leaves no mark on it.

// A pattern is held against a URL from its scheme, its host and its path on, with and without its query.
function fitsAddress(patterns, address) {
  const [, fromHost, path] = address?.match(/^\w+:\/\/([^/]*\/?(.*))$/) ?? [];
  const forms = fromHost ? [address, fromHost, `/${path}`].flatMap(form => [form, form.split('?')[0]]) : [];
  return patterns.some(pattern => forms.some(form => fitsPattern(pattern, form)));
}

const isIgnored = (patterns, kind, text, from) => /_errors$|^broken_|^failed_/.test(kind)
  && (fitsAddress(patterns, from) || patterns.some(pattern => fitsPattern(pattern, text)));

const isIgnoredRequest = (patterns, { status, url }) => (status === 0 || status >= 400) && fitsAddress(patterns, url);

function hearDialogs(visit) {
  visit.on('dialog', dialog => visit.signal('dialogs', { type: dialog.type(), message: dialog.message() }));
}

function hearDownloads(visit) {
  const hear = page => page.on('download', async download => {
    const file = { name: download.suggestedFilename(), size: 0 };
    try {
      for await (const chunk of await download.createReadStream()) file.size += chunk.length;
      visit.signal('downloads', file);
    } catch {
      // A download that fails hands nothing over.
    }
  });
  visit.pages().forEach(hear);
  visit.on('page', hear);
}

// A request that the page cancelled, or that the project blocks, has not failed.
function hearFailedRequests(visit) {
  visit.on('requestfailed', request => {
    const { errorText } = request.failure();
    const text = `${request.method()} ${request.url()} ${errorText}`;
    if (/ERR_ABORTED|ERR_BLOCKED_BY_CLIENT/.test(errorText) || visit.signals('failed_requests').includes(text)) return;
    visit.signal('failed_requests', text, request.url());
  });
}

function keepBodies(visit) {
  visit.on('response', async answer => {
    const request = answer.request();
    if (!['fetch', 'xhr'].includes(request.resourceType()) || request.serviceWorker()) return;
    if (!isFirstParty(request.frame().page().context(), request.url())) return;
    const entry = visit.recorded.get(request);
    if (entry) entry.body = await textOfAnswer(answer);
  });
}

// Looks for a visible match again and again, until there is one or the page has closed.
async function lookOut(visit, name, page, locate) {
  const isThere = async () => (await (await locate()).evaluateAll(readInPage, { as: 'visible', atOnce: true })).length > 0;
  const look = async () => {
    // A page that is being replaced cannot be read.
    if (await isThere().catch(() => false)) visit.signal('appeared', name);
    else if (!page.isClosed()) setTimeout(look, 10);
  };
  await look();
}

// What the page that is being left shows has not appeared on the next.
function lookOutOnNextPage(visit, name, page, locate) {
  page.waitForEvent('framenavigated', frame => frame === page.mainFrame()).then(() => lookOut(visit, name, page, locate), () => {});
}

const hasAppeared = async (visit, name, locator) => visit.signals('appeared').includes(name) || readAs('visible', locator);

// Runs in each document.
function reportNotices() {
  // engine
  const report = () => {
    tellNotices();
    setTimeout(report, 25);
  };
  report();
}

async function hearNotices(visit, page) {
  await page.context().exposeFunction('refereeHears', report => visit.signal('notices', JSON.parse(report).notice));
  await page.context().addInitScript(reportNotices);
}
