// Tells which elements are made from one template.

const STATE_CLASS = /active|selected|current|open|show|focus|hover|checked|disabled|odd|even|first|last|hidden|visible|expand|collapsed|sorting|\d{3}/i;
const TEST_ATTRIBUTES = ['data-testid', 'data-test', 'data-test-id', 'data-cy', 'data-qa'];

const nameOfTag = element => builtIn(element, 'localName');
const lastingClasses = element => [...builtIn(element, 'classList')].filter(name => /^[a-z][\w-]*$/i.test(name) && !STATE_CLASS.test(name));
const tagAndClass = element => [CSS.escape(nameOfTag(element)), ...lastingClasses(element).slice(0, 1)].join('.');
const shownChildren = element => [...builtIn(element, 'children')].filter(child => remembered('visible', child, () => isVisible(child)));
const wordsShownBy = element => remembered('words', element, () => collapse(builtIn(element, 'innerText') ?? '').toWellFormed());
const withoutCounts = text => text.replace(/[\d()]+/g, '').replace(/\s+/g, ' ').trim();

function templatePath(element, levels) {
  const parent = parentAcrossRoots(element);
  return levels > 1 && parent ? `${templatePath(parent, levels - 1)}>${tagAndClass(element)}` : tagAndClass(element);
}

function digest(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16);
}

// A page's parts count once each, so the length of a list makes no difference. Nor does the markup of running text.
function shapeOfPage(elements) {
  const isPart = element => !closest(element, `${SITE_FRAME}, p *, svg *, pre *`) && Element.prototype.checkVisibility.call(element);
  return digest([...new Set(elements.filter(isPart).map(element => templatePath(element, 2)))].sort().join());
}
