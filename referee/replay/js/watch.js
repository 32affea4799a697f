// Watches for what comes and goes between two looks at the page, and tells the referee through its binding.

const LIVE_REGION = '[role=status], [role=alert], [role=log], [aria-live]:not([aria-live=off]), output';
const WATCH_INTERVAL = 50;
// A notice may still be fading in or out for this long after the change that shows or hides it.
const FADE_TIME = 600;
const MOST_CHANGED = 30;
const MOST_SAMPLES = 20;
const SAMPLE = Symbol('sample');

// `watched` has the observations by name. `stirred` has the notices that have changed since the step began.
const watching = { watched: new Map(), notices: false, changed: new Set(), stirred: new Set(), samples: [], until: 0, timer: 0 };
const noticeLines = new WeakMap();

const tell = report => globalThis.refereeHears?.(JSON.stringify(report));

function sampleOf({ parts, how }) {
  try {
    return { found: observe(parts, { ...how, name: SAMPLE }), elements: observed.get(SAMPLE) };
  } catch {
    // It has no value at this moment, or lies in a frame.
    return null;
  } finally {
    observed.delete(SAMPLE);
  }
}

const valueKey = sample => JSON.stringify([sample?.found.count, sample?.found.items]);

// A dialog is fixed to the screen too, but it is no notice.
function noticeAround(element) {
  const live = flatClosest(element, node => is(node, LIVE_REGION));
  const fixed = live ? null : flatClosest(element, node => getComputedStyle(node).position === 'fixed');
  const dialog = 'dialog, [role=dialog], [role=alertdialog]';
  return live ?? (fixed && !closest(element, dialog) && !Element.prototype.querySelector.call(fixed, dialog) ? fixed : null);
}

const showsText = element => element.isConnected && isShown(element) && seenText(element) !== '';
const holds = (outer, inner) => !!flatClosest(inner, node => node === outer);

function noteChangedNotices() {
  for (const element of watching.changed) {
    const family = [element, ...[...Element.prototype.querySelectorAll.call(element, '*')].slice(0, MOST_CHANGED)];
    for (const notice of element.isConnected ? family.map(noticeAround) : []) {
      if (!notice) continue;
      watching.stirred.add(notice);
      watching.until = performance.now() + FADE_TIME;
    }
  }
  watching.changed.clear();
}

// Keeps the value that an observation has while a notice shows, since the notice may be gone by the final look.
function sampleNotices(name, observation) {
  const sample = sampleOf(observation);
  const key = valueKey(sample);
  if (!sample || key === observation.atStart || watching.samples.length >= MOST_SAMPLES) return;
  if (watching.samples.some(kept => kept.name === name && kept.key === key)) return;
  const notices = [...watching.stirred].filter(notice => sample.elements.some(element => holds(notice, element) || holds(element, notice)));
  // A live region may go on showing other messages.
  const messages = sample.elements.filter(element => notices.some(notice => is(notice, LIVE_REGION) && holds(notice, element)));
  const parts = [...notices, ...messages].filter(showsText);
  if (parts.length) watching.samples.push({ name, key, found: sample.found, parts });
}

function tellGone(all) {
  for (const sample of watching.samples) {
    if (sample.told || !(all || !sample.parts.every(showsText))) continue;
    sample.told = true;
    tell({ gone: sample.name, found: sample.found });
  }
}

// A region that gains a message is heard as that message alone.
function tellNotices() {
  guardAgainstForms();
  const regions = descendants(document).filter(element => is(element, LIVE_REGION));
  const shown = regions.filter(showsText);
  for (const region of regions) {
    const innermost = shown.includes(region) && !shown.some(other => other !== region && holds(region, other));
    const lines = innermost ? seenText(region).split('\n') : [];
    const added = lines.filter(line => !noticeLines.get(region)?.includes(line));
    noticeLines.set(region, lines);
    if (added.length) tell({ notice: collapse(added.join(' ')).slice(0, 2000).toWellFormed() });
  }
}

const isMet = sample => sample?.found.items[0].text === AS_EXPECTED;

// An expect that holds before the step has not been met by it.
function awaitAnew(observation) {
  observation.appeared = false;
  observation.unmet = observation.how.matcher?.mayShowBriefly && !isMet(sampleOf(observation));
}

function glance() {
  clearTimeout(watching.timer);
  watching.timer = 0;
  if (document.readyState !== 'loading') noteChangedNotices();
  const fading = performance.now() < watching.until;
  let awaited = watching.notices;
  for (const [name, observation] of watching.watched) {
    if (observation.unmet && isMet(sampleOf(observation))) {
      observation.unmet = false;
      tell({ appeared: name });
    } else if (observation.how.as !== 'appeared') {
      if (fading) sampleNotices(name, observation);
    } else if (!observation.appeared) {
      observation.appeared = sampleOf(observation)?.found.count > 0;
      if (observation.appeared) tell({ appeared: name });
      else awaited = true;
    }
  }
  if (watching.notices) tellNotices();
  tellGone(false);
  // Styles and shadow roots change what is seen with no change that could be heard here.
  if (awaited || fading) watching.timer = setTimeout(glance, WATCH_INTERVAL);
}

let glanceDue = false;

function glanceSoon() {
  if (glanceDue) return;
  glanceDue = true;
  requestAnimationFrame(() => {
    glanceDue = false;
    glance();
  });
}

const changeObserver = new MutationObserver(records => {
  for (const { target, addedNodes } of records) {
    for (const node of [...addedNodes].some(added => added instanceof Element) ? addedNodes : [target]) {
      const element = node instanceof Element ? node : node.parentElement;
      if (element && watching.changed.size < MOST_CHANGED) watching.changed.add(element);
    }
  }
  glanceSoon();
});

function startWatching() {
  changeObserver.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  glanceSoon();
}

// Enter in a form's field clicks its button too. Tab only passes by.
function watchActsOn(parts) {
  for (const type of ['pointerdown', 'click', 'keydown', 'input', 'drop']) {
    addEventListener(type, event => {
      if ((!event.isTrusted && type !== 'input') || event.key === 'Tab') return;
      const matches = sampleOf({ parts, how: { as: 'enabled', matches: 'any' } })?.elements ?? [];
      if (matches.some(element => event.composedPath().includes(element))) tell({ actedOn: true });
    }, true);
  }
}

// Begins with a document. A frame is told of its observations later, since a selector starts at the top.
function watchDocument({ notices, observations, after }) {
  if (after && window === top) watchActsOn(after);
  // The browser fetches a link's download by itself, and may tell of that only after the page has gone quiet.
  globalThis.navigation?.addEventListener('navigate', event => event.downloadRequest !== null && tell({ download: true }));
  watching.notices = notices;
  for (const { name, parts, how } of window === top ? observations ?? [] : []) watching.watched.set(name, { parts, how });
  if (!notices && !watching.watched.size) return;
  startWatching();
  addEventListener('pagehide', () => tellGone(true));
  // A page may be served with its notice.
  addEventListener('DOMContentLoaded', () => {
    watching.changed = new Set([...document.querySelectorAll(LIVE_REGION), ...document.body?.children ?? []].slice(0, MOST_CHANGED));
    glanceSoon();
  });
}

const watchCommands = {
  // What shows now has appeared in this step too.
  watchAnew() {
    for (const observation of watching.watched.values()) awaitAnew(observation);
    glance();
  },
  // What shows now is no notice that the step brought about.
  awaitNotices() {
    Object.assign(watching, { samples: [], stirred: new Set(), until: 0 });
    for (const observation of watching.watched.values()) observation.atStart = valueKey(sampleOf(observation));
  },
  watchInFrame(parts, how) {
    query(parts);
    if (window === top) return;
    watching.watched.set(how.name, { parts, how });
    awaitAnew(watching.watched.get(how.name));
    startWatching();
    glance();
  },
};
