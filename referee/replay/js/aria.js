// Roles, names and states, after the W3C's ARIA in HTML and Accessible Name Computation.

const TAG_ROLES = {
  article: 'article', aside: 'complementary', blockquote: 'blockquote', button: 'button', caption: 'caption', code: 'code',
  datalist: 'listbox', dd: 'definition', del: 'deletion', details: 'group', dialog: 'dialog', dt: 'term', em: 'emphasis',
  fieldset: 'group', figure: 'figure', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading',
  h6: 'heading', hr: 'separator', ins: 'insertion', li: 'listitem', main: 'main', mark: 'mark', menu: 'list', meter: 'meter',
  nav: 'navigation', ol: 'list', optgroup: 'group', option: 'option', output: 'status', p: 'paragraph',
  progress: 'progressbar', search: 'search', strong: 'strong', svg: 'img', table: 'table', tbody: 'rowgroup',
  textarea: 'textbox', tfoot: 'rowgroup', thead: 'rowgroup', time: 'time', tr: 'row', ul: 'list',
};

const INPUT_ROLES = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', checkbox: 'checkbox', radio: 'radio',
  range: 'slider', number: 'spinbutton', search: 'searchbox', hidden: '',
};

const NAMED_BY_CONTENT = new Set(['button', 'cell', 'checkbox', 'columnheader', 'gridcell', 'heading', 'link', 'menuitem',
  'menuitemcheckbox', 'menuitemradio', 'option', 'radio', 'row', 'rowheader', 'switch', 'tab', 'tooltip', 'treeitem']);

function roleOf(element) {
  const stated = element.getAttribute('role')?.trim().toLowerCase().split(/\s+/)[0];
  if (stated) return stated === 'image' ? 'img' : stated;
  const named = () => element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby');
  const inSection = () => closest(element.parentElement, 'article, aside, main, nav, section');
  const tag = builtIn(element, 'localName');
  switch (tag) {
    case 'a': case 'area': return element.hasAttribute('href') ? 'link' : '';
    case 'img': return element.getAttribute('alt') === '' && !named() ? 'presentation' : 'img';
    case 'input': return element.list ? 'combobox' : INPUT_ROLES[element.type] ?? 'textbox';
    case 'select': return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
    case 'form': return named() ? 'form' : '';
    case 'section': return named() ? 'region' : '';
    case 'header': return inSection() ? '' : 'banner';
    case 'footer': return inSection() ? '' : 'contentinfo';
    case 'td': return /grid/.test(element.closest('table')?.getAttribute('role')) ? 'gridcell' : 'cell';
    case 'th': return element.scope.startsWith('row') ? 'rowheader' : 'columnheader';
    default: return Object.hasOwn(TAG_ROLES, tag) ? TAG_ROLES[tag] : '';
  }
}

const isHiddenFromAria = element => !!flatClosest(element, node => node.getAttribute('aria-hidden') === 'true');

// The elements that an attribute such as aria-controls names.
const referredBy = (element, attribute) => (element.getAttribute(attribute) ?? '').split(/\s+/)
  .map(id => id && element.getRootNode().getElementById(id)).filter(Boolean);

function accessibleName(element) {
  const visited = new Set();

  function nameOf(node, { inner, referred }) {
    if (visited.has(node) && !referred) return '';
    visited.add(node);
    const labels = referred ? [] : referredBy(node, 'aria-labelledby');
    const borrowed = labels.map(label => nameOf(label, { inner: true, referred: true })).join(' ');
    if (borrowed.trim()) return borrowed;
    if (inner && node !== element && is(node, 'textarea, select, input:not([type=checkbox], [type=radio], [type=button], [type=submit])')) {
      return node.localName === 'select' ? node.selectedOptions[0]?.label ?? '' : node.value;
    }
    const own = node.getAttribute('aria-label')?.trim() || nativeName(node, referred);
    if (own) return own;
    const content = inner || NAMED_BY_CONTENT.has(roleOf(node)) ? contentOf(node, referred) : '';
    return content.trim() ? content : node.getAttribute('title') || node.getAttribute('placeholder') || content;
  }

  function nativeName(node, referred) {
    const labelled = [...builtIn(node, 'labels') ?? []].map(label => nameOf(label, { inner: true, referred: false })).join(' ').trim();
    if (labelled && !referred) return labelled;
    if (is(node, 'input:is([type=button], [type=submit], [type=reset])')) {
      return node.value || { submit: 'Submit', reset: 'Reset' }[node.type];
    }
    const caption = { fieldset: 'legend', figure: 'figcaption', table: 'caption', svg: 'title' }[node.localName];
    if (caption) return node.querySelector(`:scope > ${caption}`)?.textContent;
    return is(node, 'img, area, input[type=image]') ? node.alt : '';
  }

  function contentOf(node, referred) {
    const generated = pseudo => {
      const { content, display } = getComputedStyle(node, pseudo);
      // After a slash comes the text for screen readers.
      const quoted = display !== 'none' && /(?:^|\/ )"((?:[^"\\]|\\.)*)"$/.exec(content);
      return quoted ? quoted[1].replace(/\\(.)/g, '$1') : '';
    };
    const parts = [...flatChildren(node)].map(child => {
      if (!(child instanceof Element)) return child instanceof Text ? child.data : '';
      const { display, visibility } = getComputedStyle(child);
      if (display === 'none' || visibility !== 'visible' || child.getAttribute('aria-hidden') === 'true') return '';
      if (referred && visited.has(child)) return '';
      const name = nameOf(child, { inner: true, referred });
      return (display === 'inline' || display === 'contents') && child.localName !== 'br' ? name : ` ${name} `;
    });
    return generated('::before') + parts.join('') + generated('::after');
  }

  return collapse(nameOf(element, { inner: false, referred: false }));
}

const isDisabled = element => is(element, ':disabled') || !!flatClosest(element, node =>
  is(node, 'button:disabled') || node.getAttribute('aria-disabled') === 'true');

// A state as ARIA spells it.
function stateOf(element, name) {
  const stated = element.getAttribute(`aria-${name}`);
  if (name === 'disabled') return `${isDisabled(element)}`;
  if (name === 'level') return stated ?? /^h(\d)$/.exec(element.localName)?.[1];
  if (name === 'checked' && is(element, 'input:is([type=checkbox], [type=radio])')) {
    return element.indeterminate ? 'mixed' : `${element.checked}`;
  }
  if (name === 'selected' && element.localName === 'option') return `${element.selected}`;
  return stated ?? (name === 'expanded' ? undefined : 'false');
}
