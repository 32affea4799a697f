// Decides whether a person could see an element, if need be by scrolling. Nothing here changes the page.

let lookups = null;

// Keeps an answer until our script next lets the page run. The matches of a list share most of their ancestors.
function remembered(question, subject, answer) {
  if (!lookups) {
    lookups = {};
    queueMicrotask(() => { lookups = null; });
  }
  const known = lookups[question] ??= new Map();
  if (!known.has(subject)) known.set(subject, answer());
  return known.get(subject);
}

const styleOf = element => remembered('style', element, () => getComputedStyle(element));

const boxOf = element => remembered('box', element, () => element.getBoundingClientRect());

const childElementsOf = element => [...flatChildren(element)].filter(child => child instanceof Element);

// A modal dialog or a popover is drawn above the page, beyond the reach of its ancestors' styles.
const drawnParent = element => remembered('parent', element, () => (is(element, ':modal, :popover-open') ? null : flatParent(element)));

// A veil is an element that keeps its place, but shows nothing of what it holds. `veilsMet` has those that hid
// something since it was last emptied, and `fadesInOnScroll` says of each that has been scrolled to whether it lifted.
const veilsMet = new Set();
const fadesInOnScroll = new Map();

function showsItsBack(element) {
  if (styleOf(element).backfaceVisibility !== 'hidden') return false;
  let turn = new DOMMatrix(styleOf(element).transform);
  for (let outer = drawnParent(element); outer && styleOf(outer).transformStyle === 'preserve-3d'; outer = drawnParent(outer)) {
    turn = new DOMMatrix(styleOf(outer).transform).multiply(turn);
  }
  return turn.inverse().m33 < 0;
}

const isSeeThrough = style => style.opacity === '0' || style.filter.includes('opacity(0)');

const isBlank = element => styleOf(element).display !== 'contents' && (isSeeThrough(styleOf(element)) || showsItsBack(element));

function hidesForGood(veil) {
  veilsMet.add(veil);
  return !fadesInOnScroll.get(veil);
}

const isTransparent = element => !!element
  && remembered('transparent', element, () => isTransparent(drawnParent(element)) || (isBlank(element) && hidesForGood(element)));

// Visibility is inherited, so the veil is the outermost element that lacks it.
function isInvisible(element) {
  if (styleOf(element).visibility === 'visible') return false;
  let veil = element;
  while (flatParent(veil) && styleOf(flatParent(veil)).visibility !== 'visible') veil = flatParent(veil);
  return hidesForGood(veil);
}

// A row of slides may have left its window while some of the slides, which overflow it, have not.
function isUnclipped(element) {
  if (hasArea(boxOf(element)) && isInReach(element, boxOf(element))) return true;
  const isInFlow = child => /static|relative/.test(styleOf(child).position);
  return styleOf(element).overflow === 'visible' && childElementsOf(element).some(child => isInFlow(child) && isUnclipped(child));
}

function isInSight(element) {
  if (styleOf(element).display === 'contents') {
    const textShows = node => node instanceof Text && hasArea(textBox(node)) && isInReach(element, textBox(node))
      && !isInvisible(element) && !isTransparent(element);
    return [...flatChildren(element)].some(child => (child instanceof Element ? isInSight(child) : textShows(child)));
  }
  return element.checkVisibility() && hasArea(boxOf(element)) && !isInvisible(element) && !isTransparent(element)
    && !isForScreenReaders(element, styleOf(element)) && isUnclipped(element);
}

// An option of a closed select has no box, yet it is there to be read.
const standInFor = element => (element.localName === 'option' && !element.hidden && element.closest('select')) || element;

// Whether a person sees the element, or could by scrolling.
function isShown(element) {
  return isInSight(standInFor(element));
}
