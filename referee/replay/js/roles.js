// Roles as Playwright has them, after the W3C's ARIA in HTML.

function wordSet(words) {
  return new Set(words.trim().split(/\s+/));
}

const TAG_ROLES = {
  article: 'article', aside: 'complementary', blockquote: 'blockquote', button: 'button', caption: 'caption', code: 'code',
  datalist: 'listbox', dd: 'definition', del: 'deletion', details: 'group', dfn: 'term', dialog: 'dialog', dt: 'term', em: 'emphasis',
  fieldset: 'group', figure: 'figure', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading',
  h6: 'heading', hr: 'separator', html: 'document', ins: 'insertion', li: 'listitem', main: 'main', mark: 'mark', math: 'math',
  menu: 'list', meter: 'meter', nav: 'navigation', ol: 'list', optgroup: 'group', option: 'option', output: 'status', p: 'paragraph',
  progress: 'progressbar', search: 'search', strong: 'strong', sub: 'subscript', sup: 'superscript', svg: 'img', table: 'table',
  tbody: 'rowgroup', textarea: 'textbox', tfoot: 'rowgroup', thead: 'rowgroup', time: 'time', tr: 'row', ul: 'list',
};

const INPUT_ROLES = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', checkbox: 'checkbox', radio: 'radio',
  range: 'slider', number: 'spinbutton', search: 'searchbox', hidden: '',
};

const KNOWN_ROLES = wordSet(`alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
  combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid gridcell
  group heading img insertion link list listbox listitem log main mark marquee math meter menu menubar menuitem menuitemcheckbox
  menuitemradio navigation none note option paragraph presentation progressbar radio radiogroup region row rowgroup rowheader
  scrollbar search searchbox separator slider spinbutton status strong subscript superscript switch tab table tablist tabpanel term
  textbox time timer toolbar tooltip tree treegrid treeitem`);

// The parents that pass a presentational role down to an element.
const OWNERS = {
  li: 'ol, ul', dd: 'dl, div', dt: 'dl, div', div: 'dl', td: 'tr', th: 'tr', tr: 'thead, tbody, tfoot, table', thead: 'table', tbody: 'table', tfoot: 'table',
};

const GLOBAL_ARIA = ['atomic', 'busy', 'controls', 'current', 'describedby', 'details', 'dropeffect', 'flowto', 'grabbed', 'hidden',
  'keyshortcuts', 'label', 'labelledby', 'live', 'owns', 'relevant', 'roledescription'].map(name => `[aria-${name}]`).join();
const TAKES_FOCUS = ':is(button, details, select, textarea, a[href], area[href], input:not([hidden]), [tabindex]):not(:disabled)';
const SECTIONING = ':is(article, aside, main, nav, section):not([role]), [role=article], [role=complementary], [role=main], [role=navigation], [role=region]';

const isPresentational = role => role === 'presentation' || role === 'none';
const keepsItsRole = element => is(element, GLOBAL_ARIA) || is(element, TAKES_FOCUS);

function statedRoleOf(element) {
  const stated = element.getAttribute('role')?.toLowerCase().split(/\s+/) ?? [];
  return stated.map(role => (role === 'image' ? 'img' : role)).find(role => KNOWN_ROLES.has(role));
}

function roleOf(element) {
  const stated = statedRoleOf(element);
  if (stated && !(isPresentational(stated) && keepsItsRole(element))) return stated;
  const native = nativeRoleOf(element);
  return native && (inheritedRoleOf(element) ?? native);
}

function inheritedRoleOf(element) {
  const [owner, tag] = [parentAcrossRoots(element), builtIn(element, 'localName')];
  if (!owner || !Object.hasOwn(OWNERS, tag) || !is(owner, OWNERS[tag])) return undefined;
  return isPresentational(statedRoleOf(owner)) && !keepsItsRole(owner) ? statedRoleOf(owner) : inheritedRoleOf(owner);
}

function nativeRoleOf(element) {
  const named = () => is(element, '[aria-label], [aria-labelledby]');
  const around = css => flatClosest(parentAcrossRoots(element), node => is(node, css));
  const tag = builtIn(element, 'localName');
  switch (tag) {
    case 'a': case 'area': return element.hasAttribute('href') ? 'link' : '';
    case 'img': return element.getAttribute('alt') === '' && !element.title && !keepsItsRole(element) ? 'presentation' : 'img';
    case 'input': return element.list && /^(text|search|email|tel|url)$/.test(element.type) ? 'combobox' : INPUT_ROLES[element.type] ?? 'textbox';
    case 'select': return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
    case 'form': return named() ? 'form' : '';
    case 'section': return named() ? 'region' : '';
    case 'header': return around(SECTIONING) ? '' : 'banner';
    case 'footer': return around(SECTIONING) ? '' : 'contentinfo';
    case 'td': return /grid/.test(around('table')?.getAttribute('role')) ? 'gridcell' : 'cell';
    case 'th': return headerRoleOf(element);
    default: return Object.hasOwn(TAG_ROLES, tag) ? TAG_ROLES[tag] : '';
  }
}

function headerRoleOf(header) {
  if (header.scope) return header.scope.startsWith('row') ? 'rowheader' : 'columnheader';
  const neighbours = [header.previousElementSibling, header.nextElementSibling].filter(Boolean);
  if (!neighbours.length && closest(header, 'table')?.rows.length <= 1) return '';
  return neighbours.some(cell => cell.localName === 'td' && (cell.textContent.trim() || cell.children.length)) ? 'rowheader' : 'columnheader';
}

// What a screen reader is not told of. An element of no size is still there for it.
function isOutOfAria(element) {
  if (is(element, 'script, style, noscript, template')) return true;
  const { display, visibility } = getComputedStyle(element);
  if (display === 'contents' && element.localName !== 'slot') {
    return ![...builtIn(element, 'childNodes')].some(child =>
      (child instanceof Element ? !isOutOfAria(child) : child instanceof Text && hasArea(textBox(child))));
  }
  const hasNoBox = is(element, 'select option, slot');
  if (!hasNoBox && (visibility !== 'visible' || !element.checkVisibility())) return true;
  const isUnslotted = node => builtIn(node, 'parentElement')?.shadowRoot instanceof ShadowRoot && !builtIn(node, 'assignedSlot');
  return isHiddenFromAria(element) || (hasNoBox && !!flatClosest(element, node => isUnslotted(node) || getComputedStyle(node).display === 'none'));
}
