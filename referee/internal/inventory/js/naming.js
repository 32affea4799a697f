// Writes a Playwright locator that finds one element, and is likely to find it again tomorrow.

const LOOKS_GENERATED = /\d{3}|^[:_]|[:«]r|[\da-f]{8}|(^|[-_])\d+$/i;
const LONGEST_NAME = 80;

// The page's elements and roots, in Playwright's order, and the project's attribute for test IDs.
let stock = null;

function takeStock(testID) {
  guardAgainstForms();
  textCache = new Map();
  const elements = lightFirst(document);
  const roots = [document, ...elements.map(element => element.shadowRoot).filter(root => root instanceof ShadowRoot)];
  stock = { elements, roots, testID };
}

const matchesOfCSS = css => remembered('css', css, () => stock.roots.flatMap(root => [...root.querySelectorAll(css)]));
const nameOf = element => remembered('name', element, () => accessibleName(element));
const knownRole = element => remembered('role', element, () => roleOf(element));
const withRole = role => remembered('withRole', role, () => stock.elements.filter(element => knownRole(element) === role && !isOutOfAria(element)));

// A bundle would take such a text for a placeholder.
const isWritable = text => !!text && text.length <= LONGEST_NAME && !/\{\{|\$\{|[\p{Cc}\u2028\u2029]/u.test(text) && text.isWellFormed();
const attributeCSS = (name, value) => `[${name}="${value.replace(/["\\]/g, '\\$&')}"]`;
const wayByCSS = css => ({ code: `locator(${quoted(css)})`, matches: matchesOfCSS(css) });

function testAttributeOf(element) {
  const name = [stock.testID, ...TEST_ATTRIBUTES].find(candidate => isWritable(element.getAttribute(candidate)));
  return name && { name, value: element.getAttribute(name), css: attributeCSS(name, element.getAttribute(name)) };
}

// The ways of naming an element, the best first. A name with a number in it may be a count, and comes late.
function* waysToName(element) {
  const [role, test, tag] = [knownRole(element), testAttributeOf(element), CSS.escape(nameOfTag(element))];
  const name = role && !isOutOfAria(element) ? nameOf(element) : '';
  const byRole = () => ({ code: `getByRole('${role}', { name: ${quoted(name)}, exact: true })`, matches: withRole(role).filter(other => nameOf(other) === name) });
  const lasting = attribute => isWritable(element.getAttribute(attribute)) && !LOOKS_GENERATED.test(element.getAttribute(attribute));
  if (test) yield test.name === stock.testID ? { code: `getByTestId(${quoted(test.value)})`, matches: matchesOfCSS(test.css) } : wayByCSS(test.css);
  if (isWritable(name) && !/\d/.test(name)) yield byRole();
  if (lasting('id')) yield wayByCSS(`#${CSS.escape(element.getAttribute('id'))}`);
  for (const attribute of ['name', 'placeholder', 'title']) if (lasting(attribute)) yield wayByCSS(tag + attributeCSS(attribute, element.getAttribute(attribute)));
  if (addressOfLink(element) && isWritable(element.getAttribute('href'))) yield wayByCSS(tag + attributeCSS('href', element.getAttribute('href')));
  if (isWritable(name) && /\d/.test(name)) yield byRole();
  const text = collapse(markupText(element)).match(/\p{L}\D*/u)?.[0].trim();
  if (!name && isWritable(text)) {
    const css = tagAndClass(element);
    yield { code: `locator(${quoted(css)}).filter({ hasText: ${quoted(text)} })`, matches: matchesOfCSS(css).filter(other => collapse(markupText(other)).toLowerCase().includes(text.toLowerCase())) };
  }
  if (lastingClasses(element).length) yield wayByCSS([tag, ...lastingClasses(element).slice(0, 3)].join('.'));
}

// One of a row's controls is named through the row's title, since the rows may change their order.
function throughItem(element, way) {
  const item = itemAround(element);
  const title = item && item !== element && titleOfItem(item);
  const text = title ? collapse(markupText(title)) : '';
  if (!isWritable(text)) return '';
  const items = matchesOfCSS(tagAndClass(item)).filter(other => collapse(markupText(other)).toLowerCase().includes(text.toLowerCase()));
  const matches = way.matches.filter(match => items.some(other => other !== match && holds(other, match)));
  return matches.length === 1 && matches[0] === element ? `locator(${quoted(tagAndClass(item))}).filter({ hasText: ${quoted(text)} }).${way.code}` : '';
}

function locatorOf(element) {
  let best = null;
  for (const way of waysToName(element)) {
    if (way.matches.length === 1 && way.matches[0] === element) return way.code;
    if (way.matches.includes(element)) best ??= way;
  }
  best ??= wayByCSS(tagAndClass(element));
  return throughItem(element, best) || (best.matches.length === 1 ? best.code : `${best.code}.nth(${best.matches.indexOf(element)})`);
}

// CSS that finds these visible elements and no others, or nothing. They are alike, and have one parent.
function cssForAll(elements) {
  const isExact = css => {
    const matches = matchesOfCSS(css).filter(isVisible);
    return matches.length === elements.length && matches.every((match, i) => match === elements[i]);
  };
  const own = element => {
    const id = element.getAttribute('id');
    return [testAttributeOf(element)?.css, isWritable(id) && !LOOKS_GENERATED.test(id) && `#${CSS.escape(id)}`, tagAndClass(element)].filter(Boolean);
  };
  let tails = own(elements[0]).filter(css => elements.every(element => is(element, css)));
  for (let outer = builtIn(elements[0], 'parentElement'), level = 0; level < 5; outer = builtIn(outer, 'parentElement'), level++) {
    // A bare tag would soon match something else.
    const found = tails.find(css => /[[.#]/.test(css) && isExact(css));
    if (found || !outer) return found ?? tails.find(isExact) ?? '';
    tails = own(outer).flatMap(head => tails.slice(-2).map(tail => `${head} > ${tail}`));
  }
  return '';
}

const locatorByCSS = css => (css ? `locator(${quoted(css)})` : '');
