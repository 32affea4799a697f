// The files other than quota.js and tracker.js share one scope, in a world of their own that the page's scripts cannot reach.

const collapse = text => text.replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();

// A form's fields hide its properties of the same name. These look past them in exported tests, which lack forms.js.
const builtIn = (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node);
const is = (element, css) => Element.prototype.matches.call(element, css);
const closest = (element, css) => element && Element.prototype.closest.call(element, css);

const parentAcrossRoots = node => builtIn(node, 'parentElement') ?? builtIn(node, 'parentNode')?.host ?? null;

// The parent as rendered: a slot stands in for the host of the nodes that it shows.
const flatParent = node => builtIn(node, 'assignedSlot') ?? parentAcrossRoots(node);

function flatChildren(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element.localName === 'slot' ? element.assignedNodes() : [];
  return assigned.length ? assigned : builtIn(element, 'childNodes');
}

function flatClosest(node, test) {
  while (node && !test(node)) node = flatParent(node);
  return node;
}

function textBox(node) {
  const range = document.createRange();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

const hasArea = box => box.width > 0 && box.height > 0;

// Visible as Playwright has it: a box of some size that is not hidden. Opacity does not count.
function isVisible(element) {
  const style = getComputedStyle(element);
  if (style.display === 'contents') {
    return [...flatChildren(element)].some(child =>
      child instanceof Element ? isVisible(child) : child instanceof Text && hasArea(textBox(child)));
  }
  return style.visibility === 'visible' && element.checkVisibility() && hasArea(element.getBoundingClientRect());
}

// Recognises the usual ways of keeping text for screen readers alone.
function isForScreenReaders(element, style) {
  if (style.position === 'static' && style.overflow === 'visible' && style.clipPath === 'none') return false;
  if (style.display === 'contents') return false;
  const box = element.getBoundingClientRect();
  const positioned = style.position === 'absolute' || style.position === 'fixed';
  return (style.overflow !== 'visible' && style.display !== 'inline' && (box.width <= 1 || box.height <= 1))
    || (positioned && /^rect\([01]px,? [01]px,? [01]px,? [01]px\)$/.test(style.clip))
    || /^inset\((50|100)%\)$/.test(style.clipPath)
    || (positioned && (box.right + scrollX < -500 || box.bottom + scrollY < -500) && Math.min(parseFloat(style.left), parseFloat(style.top)) < -500);
}

// Names an element in a message.
function describe(element) {
  const attributes = ['id', 'data-testid', 'class', 'type', 'role'].filter(name => element.getAttribute(name)).slice(0, 2)
    .map(name => ` ${name}="${element.getAttribute(name).slice(0, 40)}"`);
  const words = element === document.body || element === document.documentElement ? '' : collapse(builtIn(element, 'textContent'));
  return `<${builtIn(element, 'localName')}${attributes.join('')}>${words.length > 40 ? `${words.slice(0, 40)}…` : words}`.toWellFormed();
}
