// Form controls: filling, choosing, checking and uploading.

const CONTROLS = 'input, textarea, select';

// A label stands for its control, and a web component for the one control that it wraps.
function controlOf(element) {
  if (is(element, CONTROLS) || element.isContentEditable) return element;
  const wrapped = element.shadowRoot ? descendants(element.shadowRoot).filter(inner => is(inner, CONTROLS)) : [];
  return closest(element, 'label')?.control ?? (wrapped.length === 1 ? wrapped[0] : element);
}

function announceChange(control) {
  control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  control.dispatchEvent(new Event('change', { bubbles: true }));
}

const wrongKind = (element, wanted) => new Obstacle('invalid', `is ${describe(element)}, which is not ${wanted}`);

function focus(control) {
  if (isDisabled(control)) throw new Obstacle('unusable', 'is disabled');
  const hadFocus = is(control, ':focus-within');
  if (!hadFocus) control.focus();
  return hadFocus;
}

function requireEditable(control) {
  if (control.readOnly) throw new Obstacle('unusable', 'is read-only');
  // Keys reach a covered field, but no person's would.
  if (control.offsetWidth > 4 && getComputedStyle(control).pointerEvents !== 'none') faceOfField(control);
  const hadFocus = focus(control);
  if (!is(control, ':focus-within') && !control.isContentEditable && !passesFocusToSection(control)) throw new Obstacle('unusable', 'does not take the focus');
  return hadFocus;
}

const isPicker = control => /^(color|date|time|datetime-local|month|week|range)$/.test(control.type);

// Selects the content so that typing replaces it. Pickers take no typing, and are set outright.
function prepareFill(control, value) {
  // A recording says only that a control's value changed, and not what kind of control it is.
  if (control.localName === 'select') {
    chooseNatively(control, [...control.options].find(option => option.value === value)?.label ?? value);
    return { done: true };
  }
  if (!takesText(control)) throw wrongKind(control, 'a field that takes text');
  if (control.type === 'number' && Number.isNaN(Number(value))) throw new Obstacle('invalid', 'takes only numbers');
  requireEditable(control);
  if (isPicker(control)) {
    control.value = value.trim();
    if (control.value.toLowerCase() !== value.trim().toLowerCase()) throw new Obstacle('invalid', `is a ${control.type} field, and does not take "${value}"`);
    announceChange(control);
    return { done: true };
  }
  if (control.isContentEditable) selectContent(control);
  return expectEntry(control);
}

// Typing goes on at the end of what is there, unless the page puts the caret elsewhere when the field gets the focus.
function prepareTyping(control, value) {
  // Select-all, pressed before the typing, has then selected the page.
  if (setInsteadOfTyping(control, value)) return getSelection().removeAllRanges(), { done: true };
  const hasCaret = typeof control.selectionStart === 'number';
  if (hasCaret && !holdsFocus(control)) control.setSelectionRange(control.value.length, control.value.length);
  if (!requireEditable(control) && !hasCaret) getSelection().modify('move', 'forward', 'documentboundary');
  if (control.isContentEditable && !holdsFocus(control)) getSelection().collapse(control, control.childNodes.length);
  return expectEntry(control);
}

function checkedState(element) {
  const control = is(element, '[aria-checked]') ? element : controlOf(element);
  const box = is(control, 'input:is([type=checkbox], [type=radio])') ? control : flatClosest(control, node => is(node, '[aria-checked]'));
  if (!box) throw wrongKind(element, 'a checkbox, a radio button or a switch');
  return stateOf(box, 'checked');
}

function upload(control, files) {
  if (!is(control, 'input[type=file]')) throw wrongKind(control, 'a file input');
  if (files.length > 1 && !control.multiple) throw new Obstacle('invalid', 'takes only one file');
  if (isDisabled(control)) throw new Obstacle('unusable', 'is disabled');
  const transfer = new DataTransfer();
  for (const { name, type, content } of files) {
    transfer.items.add(new File([Uint8Array.from(atob(content ?? ''), char => char.charCodeAt(0))], name, { type }));
  }
  control.files = transfer.files;
  announceChange(control);
}

// Choosing

function pickOption(options, wanted, labelOf, valueOf) {
  const byLabel = options.filter(option => labelOf(option).includes(collapse(wanted)));
  const found = byLabel.length ? byLabel : options.filter(option => valueOf(option) === wanted);
  if (found.length > 1) throw new Obstacle('ambiguous', `has ${found.length} options "${wanted}"`);
  if (!found.length) {
    const offered = options.slice(0, 8).map(option => `"${labelOf(option)[0]}"`).join(', ') + (options.length > 8 ? ', …' : '');
    throw new Obstacle('unusable', `has no option "${wanted}"; it offers ${offered || 'none'}`);
  }
  if (isDisabled(found[0])) throw new Obstacle('unusable', `has the option "${wanted}" disabled`);
  return found[0];
}

function chooseNatively(select, wanted) {
  if (isVisible(select) && select.offsetWidth > 4) reachablePoint(select, false);
  // The browser's own menu, which an earlier click may have opened, shuts when the select loses the focus.
  if (CSS.supports('selector(:open)') && is(select, ':open')) select.blur();
  focus(select);
  const options = [...select.options].filter(option => !option.hidden);
  const chosen = pickOption(options, wanted, option => [collapse(option.label)], option => option.value);
  for (const option of select.options) option.selected = option === chosen;
  announceChange(select);
}

// The listboxes that belong to a control: those that it names, else those inside it, else any that is open.
function listboxesOf(control) {
  const isListbox = element => roleOf(element) === 'listbox' && element.localName !== 'select';
  const around = flatClosest(control, isListbox);
  if (around) return [around];
  const family = [control, flatClosest(control, node => is(node, '[role=combobox], [aria-haspopup]')), ...descendants(control)].filter(Boolean);
  const links = ['aria-controls', 'aria-owns'];
  const named = family.flatMap(member => links.flatMap(link => referredBy(member, link)));
  const own = [...named.flatMap(element => [element, ...descendants(element)]), ...family].filter(isListbox);
  if (own.length || family.some(member => links.some(link => member.getAttribute(link)))) return own;
  const shut = family.some(member => member.getAttribute('aria-expanded') === 'false') && control !== lastClicked;
  return shut ? [] : descendants(document).filter(isListbox);
}

function openOptions(control) {
  const listboxes = listboxesOf(control);
  return descendants(document).filter(element => element.getAttribute('role') === 'option' || builtIn(element, 'localName').endsWith('-option'))
    .filter(option => isVisible(option) && flatClosest(option, node => listboxes.includes(node)));
}

// Chooses in a native select at once. For a listbox it says where to click: on the control to open it, or on the option.
async function choose(element, wanted, { mayOpen, ...aiming }) {
  const control = controlOf(element);
  if (control.localName === 'select') return chooseNatively(control, wanted), { done: true };
  const options = drawnOptions(control);
  // Some controls show the current choice as an option while they are shut.
  if (!options.length || (mayOpen && control.getAttribute('aria-expanded') === 'false')) {
    if (!mayOpen) throw new Obstacle('unusable', `is ${describe(control)}, which is no select and shows no listbox`);
    const point = await aim(faceOfField(control), { ...aiming, press: true });
    lastClicked = control;
    return { opening: true, point };
  }
  if (await searchList(control, wanted, aiming)) return { searching: true };
  const option = pickOption(drawnOptions(control), wanted, labelsOfOption, valueOfOption);
  if (getComputedStyle(option).cursor === 'not-allowed') throw new Obstacle('unusable', `has the option "${wanted}" disabled`);
  const label = markupText(option);
  const point = await aim(option, { ...aiming, press: true });
  lastClicked = control;
  // A list may use a row again for another option as it scrolls.
  textCache.clear();
  if (markupText(option) !== label) return endGuard(), { searching: true };
  return { point };
}
