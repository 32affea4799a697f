// Describes the markup around observed elements, so that a later replay can tell whether that surface has changed.
// Text, classes and ids are left out, as they change with every build and every day. So is the length of a list.

const STRUCTURE_LEVELS = 2;
const STRUCTURE_DEPTH = 4;

function shapeOf(element) {
  const marks = ['data-testid', 'role', 'type'].filter(name => element.hasAttribute(name))
    .map(name => `[${name}=${element.getAttribute(name).replace(/[\da-f-]*\d[\da-f-]*/gi, '#')}]`);
  return builtIn(element, 'localName') + marks.join('');
}

function structureAround(elements, parts) {
  const paths = new Set();
  const walk = (element, path, depth) => {
    if (is(element, 'script, style, link, template, noscript, iframe, input[type=hidden]')) return;
    const here = `${path}/${shapeOf(element)}`;
    paths.add(here);
    if (depth === 0 || element.localName === 'svg') return;
    for (const child of flatChildren(element)) if (child instanceof Element) walk(child, here, depth - 1);
  };
  const surroundings = elements.map(element => {
    for (let level = 0; level < STRUCTURE_LEVELS && flatParent(element) && element !== document.body; level++) element = flatParent(element);
    return element;
  });
  // Where nothing matches, the surface is the part of the page that the element is missing from.
  if (!elements.length && parts.length) surroundings.push(document.querySelector('main, [role=main]') ?? document.body ?? document.documentElement);
  for (const element of new Set(surroundings)) walk(element, '', STRUCTURE_DEPTH);
  return [...paths].sort().join('\n');
}
