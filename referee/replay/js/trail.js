// Describes where an attempt is, so that a later one can tell whether it got to the same place.

const REGION_ROLES = new Set(['banner', 'complementary', 'contentinfo', 'main', 'navigation', 'search']);
const SITE_FRAME = 'header, nav, footer, aside, [role=banner], [role=navigation], [role=contentinfo]';
// The words of these change with the site's data, so only their being there counts.
const CONTENT_KINDS = {
  form: 'form', table: 'table, [role=table], [role=grid]', list: 'ul, ol, [role=list]', button: 'button, [role=button]',
  field: 'input, select, textarea', image: 'img', subheading: 'h2, h3',
};
const MOST_HEADINGS = 3;

function landmarks() {
  guardAgainstForms();
  const shown = css => descendants(document).filter(element => is(element, css) && isVisible(element));
  const regions = shown(`${SITE_FRAME}, main, search, [role]`).map(roleOf).filter(role => REGION_ROLES.has(role));
  const headings = shown('h1').slice(0, MOST_HEADINGS).map(heading => `heading "${collapse(seenText(heading)).slice(0, 100).toWellFormed()}"`);
  const content = Object.keys(CONTENT_KINDS).filter(kind =>
    [...document.querySelectorAll(CONTENT_KINDS[kind])].some(element => !closest(element, SITE_FRAME) && isVisible(element)));
  return [...new Set([...headings, ...regions, ...content])];
}

// A hash of where some elements stand in their document. A step may have made the page take its element out.
function placeOf(elements) {
  if (!elements.every(element => builtIn(element, 'isConnected'))) return '';
  const indexes = new Map();
  const indexOf = node => {
    if (!indexes.has(node)) [...builtIn(builtIn(node, 'parentNode'), 'children')].forEach((child, index) => indexes.set(child, index));
    return indexes.get(node);
  };
  let hash = 0x811c9dc5;
  for (const element of elements) {
    for (let node = element; node; node = parentAcrossRoots(node)) {
      for (const char of `${builtIn(node, 'localName')}${indexOf(node)}/`) hash = Math.imul(hash ^ char.charCodeAt(0), 0x01000193);
    }
  }
  return elements.length ? `${elements.length}-${(hash >>> 0).toString(16)}` : '';
}
