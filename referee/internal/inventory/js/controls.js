// Lists the controls that a visitor could use at this moment.

const MOST_CONTROLS = 400;
const MOST_OF_A_KIND = 8;
const MOST_OPTIONS = 12;
const PRESSED_ROLES = new Set(['button', 'tab', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option', 'switch', 'treeitem']);
const OPENS_SOMETHING = '[data-toggle], [data-bs-toggle], [data-dismiss], [data-bs-dismiss], [aria-haspopup], [aria-expanded]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog], .modal';
const NAMING_ATTRIBUTES = /^(id|class|name|title|href|formaction|autocomplete|inputmode|data-.*|hx-.*|aria-controls|onclick)$/;

// Where a link leads by itself. A place on the same page is no address, but a route in the fragment is.
function addressOfLink(element) {
  const href = element instanceof HTMLAnchorElement ? element.getAttribute('href')?.trim() : '';
  return href && !/^(javascript:|#$|#!$|#[^/!])/i.test(href) ? element.href : '';
}

// The outermost element with the pointer's cursor stands for all that inherit it.
function asksForAClick(element) {
  const parent = flatParent(element);
  const isMarked = is(element, '[onclick]') || (styleOf(element).cursor === 'pointer' && !!parent && styleOf(parent).cursor !== 'pointer');
  return isMarked && !is(element, 'label, html, body') && !closest(parent, `${BUTTON_OR_LINK}, label`);
}

function typeOfControl(element) {
  const role = knownRole(element);
  if (is(element, 'input:is([type=hidden], [type=file], [type=reset]), option, button[type=reset]')) return '';
  if (is(element, 'select') || (role === 'combobox' && (!takesText(element) || element.readOnly))) return 'select';
  if (is(element, TEXT_FIELDS) || is(element, '[contenteditable=""], [contenteditable=true]')) return element.readOnly ? '' : 'field';
  if (role === 'checkbox' || role === 'radio') return role;
  if (PRESSED_ROLES.has(role) || is(element, 'summary')) return addressOfLink(element) ? 'link' : 'button';
  if (role === 'link' || is(element, 'a')) return 'link';
  if (is(element, 'th')) return is(element, '[aria-sort], [tabindex]') || asksForAClick(element) ? 'header' : '';
  return asksForAClick(element) ? 'clickable' : '';
}

// What lies over the whole page, as a dialog's backdrop does. Nothing under it can be scrolled to and used.
function coveringLayer() {
  const [modal] = matchesOfCSS('dialog:modal');
  const fillsView = element => styleOf(element).position === 'fixed' && styleOf(element).pointerEvents !== 'none'
    && boxOf(element).width * boxOf(element).height > 0.9 * innerWidth * innerHeight;
  return modal ?? document.elementsFromPoint(innerWidth / 2, innerHeight / 2).find(fillsView);
}

function isWithinReach(element, layer) {
  // A box is often drawn by its label, with the input hidden or see-through.
  const face = [element, ...shownLabels(element)].find(candidate => isShown(candidate) || (is(candidate, 'input, select') && isVisible(candidate)));
  if (!face || isDisabled(element) || closest(element, '[inert]') || styleOf(face).pointerEvents === 'none') return false;
  if (!layer || holds(layer, face)) return true;
  return middles(face).some(point => reaches(point, face));
}

function marksOf(element) {
  const parts = [element, ...[...Element.prototype.querySelectorAll.call(element, 'svg, use, i, img, span')].slice(0, 4)];
  const attributes = parts.flatMap(part => [...builtIn(part, 'attributes')].filter(({ name }) => NAMING_ATTRIBUTES.test(name) || name === 'alt'));
  return attributes.map(({ name, value }) => `${name.startsWith('hx-') ? name : ''} ${value.slice(0, 200)}`).join(' ').toWellFormed();
}

// The nearest heading before it, in any of the elements around it.
function sectionOf(element) {
  for (let node = element; node && !is(node, 'main, body'); node = parentAcrossRoots(node)) {
    for (let before = node.previousElementSibling, far = 0; before && far < 5; before = before.previousElementSibling, far++) {
      if (is(before, 'h1, h2, h3, h4, h5, legend, header, .header, [class*=-header]')) return wordsShownBy(before).slice(0, 100).toWellFormed();
    }
  }
  return '';
}

function contextOf(element) {
  const around = closest(element, DIALOG) ?? closest(element, 'tr, li') ?? itemAround(element);
  const pieces = around ? piecesOf(around).filter(piece => !closest(piece, BUTTON_OR_LINK)) : [];
  return pieces.map(wordsShownBy).join(' ').slice(0, 300).toWellFormed();
}

// What differs from row to row is left out: all of a link's words, and all but the verb of a button's.
function kindOfControl(element, type, name) {
  const inList = !!itemAround(element);
  const isNamedByItsRow = inList && type !== 'button';
  const words = isNamedByItsRow ? '' : withoutCounts(name).split(' ').slice(0, inList ? 1 : 6).join(' ');
  return `${type} ${templatePath(element, 3)} ${words}`.toWellFormed();
}

function groupOf(element) {
  const parent = builtIn(element, 'parentElement') ?? element;
  return placeOf([is(parent, 'li') ? builtIn(parent, 'parentElement') : parent]);
}

function optionsOf(control) {
  if (is(control, 'select')) return [...control.options].filter(option => option.value && !option.disabled && !option.hidden).map(option => collapse(option.label));
  const lists = [...listboxesOf(control), control];
  return lists.flatMap(list => [...list.querySelectorAll('[role=option]')]).map(option => collapse(markupText(option)));
}

function stateOfField(element, type) {
  const attribute = name => element.getAttribute(name) ?? '';
  const common = { required: is(element, '[required], [aria-required=true]') };
  if (type === 'checkbox' || type === 'radio') return { ...common, checked: element.checked ?? attribute('aria-checked') === 'true', value: attribute('name') };
  if (type === 'select') {
    const value = is(element, 'select') ? element.value && controlText(element) : wordsShownBy(element);
    return { ...common, value, options: [...new Set(optionsOf(element))].filter(isWritable).slice(0, MOST_OPTIONS) };
  }
  if (type !== 'field') return {};
  return {
    ...common, input: is(element, 'input') ? element.type : 'textarea', value: element.type === 'password' ? '' : contentOfField(element).slice(0, 6000).toWellFormed(),
    placeholder: attribute('placeholder'), pattern: attribute('pattern'), min: attribute('min'), max: attribute('max'),
    minLength: Math.max(element.minLength ?? 0, 0), maxLength: Math.max(element.maxLength ?? 0, 0),
  };
}

function describeControl({ element, type, name, kind }, form) {
  const opensTab = !['', '_self', '_parent', '_top'].includes(element.getAttribute('target')?.toLowerCase() ?? '');
  return {
    type, name, kind, form, locator: locatorOf(element), group: groupOf(element), marks: marksOf(element), context: contextOf(element), section: sectionOf(element),
    url: addressOfLink(element), leaves: opensTab || is(element, '[download]') || /^(?!https?:)./.test(addressOfLink(element)),
    acts: is(element, `${ACTING}, ${OPENS_SOMETHING}`) || /^#[^/!]/.test(element.getAttribute('href') ?? ''),
    inFrame: !!closest(element, SITE_FRAME), inList: !!itemAround(element), submits: !!element.form && /^(submit|image)$/.test(element.type),
    ...stateOfField(element, type),
  };
}

function usableControls() {
  const [layer, counts, found] = [coveringLayer(), new Map(), []];
  for (const element of stock.elements) {
    const type = (Element.prototype.checkVisibility.call(element) || is(element, 'input')) && !closest(element, 'svg *') && typeOfControl(element);
    if (!type || !isWithinReach(element, layer)) continue;
    const name = (nameOf(element) || (is(element, CONTROLS) ? element.getAttribute('placeholder') : wordsShownBy(element)) || '').slice(0, LONGEST_NAME).toWellFormed();
    const kind = kindOfControl(element, type, name);
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    if (counts.get(kind) <= MOST_OF_A_KIND || type === 'field') found.push({ element, type, name, kind });
    if (found.length === MOST_CONTROLS) break;
  }
  return found;
}
