// Follows text on its way into a field: where the focus goes, and whether the text arrives.

const TEXT_FIELDS = 'textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image], [type=hidden])';

const takesText = element => is(element, TEXT_FIELDS) || element.isContentEditable;
const contentOfField = field => (is(field, CONTROLS) ? field.value : builtIn(field, 'textContent'));
const withoutFormatting = text => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
const isFullField = field => field.maxLength > 0 && field.value.length >= field.maxLength;

function focusedElement() {
  let element = builtIn(document, 'activeElement') ?? document.documentElement;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

function holdsFocus(control) {
  return is(control, ':focus-within') || (control.isContentEditable && focusedElement().isContentEditable && focusedElement().contains(control));
}

// A field that is drawn in sections keeps its value in a control that nobody sees, and gives them the focus.
function passesFocusToSection(control) {
  const section = focusedElement();
  const unseen = control.offsetWidth <= 4 || getComputedStyle(control).opacity === '0';
  return unseen && section !== control && takesText(section) && !!control.parentElement?.contains(section);
}

// The text that is being entered. `fields` are those that have had the focus for it, in order.
let entry = null;
let lastToggled = null;

addEventListener('input', event => {
  const [target] = event.composedPath();
  if (entry?.fields.includes(target)) entry.arrived = true;
  if (target.type === 'checkbox' || target.type === 'radio') lastToggled = target;
}, true);

function expectEntry(control) {
  entry = { control, fields: [], arrived: false };
  return { password: control.type === 'password' };
}

// A recording says only that a value changed, so typing may meet a control that takes no text. Says whether it did.
function setInsteadOfTyping(control, value) {
  if (control.localName === 'select') {
    const option = [...control.options].find(candidate => candidate.value === value);
    if (option) chooseNatively(control, option.label);
    return !!option;
  }
  if (is(control, 'input:is([type=checkbox], [type=radio])') && value === control.value) {
    if (control !== lastToggled) throw new Obstacle('invalid', `is a ${control.type} field, which takes no text: use check or uncheck`);
    return true;
  }
  if (is(control, 'input[type=file]')) throw new Obstacle('invalid', 'is a file field, which takes no text: use upload');
  if (!isPicker(control) || !value) return false;
  const trial = Object.assign(control.cloneNode(), { value });
  return trial.value === value && prepareFill(control, value).done;
}

const whereFocusWent = () => (is(focusedElement(), 'html, body') ? 'lost the focus' : `lost the focus to ${describe(focusedElement())}`);

// Called once the page has done what the focus set off, which may have moved the caret or the focus itself.
function beginEntry({ replace }) {
  const { control } = entry;
  if (!control.isConnected) throw new Obstacle('unusable', 'keeps being replaced');
  entry.inSections = passesFocusToSection(control);
  if (!entry.inSections && !holdsFocus(control)) throw new Obstacle('unusable', `${whereFocusWent()} before any text could be entered`);
  if (replace && !entry.inSections) selectContent(control);
  entry.fields = [focusedElement()];
  entry.before = contentOfField(control);
  return { inSections: entry.inSections };
}

function selectContent(control) {
  if (is(control, TEXT_FIELDS)) control.select();
  else getSelection().selectAllChildren(control);
}

const textDidNotArrive = () => new Obstacle('invalid', `${whereFocusWent()} before the text had arrived`);

// Called between two keys. Says whether the field has just become full, and so may be about to hand the focus on.
function followFocus() {
  const [field, focused] = [entry.fields.at(-1), focusedElement()];
  if (!takesText(field)) return false;
  if (focused !== field) {
    if (!takesText(focused)) throw textDidNotArrive();
    entry.fields = [...entry.fields.filter(earlier => earlier.isConnected && earlier !== focused), focused];
    return false;
  }
  if (!isFullField(field) || entry.full === field) return false;
  entry.full = field;
  return true;
}

// A mask writes its fixed parts itself, such as the 7 of "+7 (". Typed as well, they would land in its gaps.
function suppliedByMask(text, typed) {
  const field = entry.fields.at(-1);
  if (entry.fields.length > 1 || typeof field.selectionStart !== 'number') return '';
  const shown = field.value.slice(0, field.selectionStart);
  const ahead = shown.slice(typed.length);
  const formatted = withoutFormatting(shown).length < shown.length;
  return formatted && shown.startsWith(typed) && text.startsWith(shown) && withoutFormatting(ahead) ? ahead : '';
}

const entryHolds = value => withoutFormatting(contentOfField(entry.control)).includes(withoutFormatting(value));
const entryArrived = () => entry.arrived || contentOfField(entry.control) !== entry.before;

// Keys may run on through the boxes of a code or a date. One jump from a field with room left is focus taken away.
function endTyping(value) {
  const { control, fields: [first, ...later], inSections } = entry;
  if (inSections && withoutFormatting(contentOfField(control)) !== withoutFormatting(value)) {
    throw new Obstacle('invalid', `handed the focus to its sections, and holds "${contentOfField(control)}" after the keys`);
  }
  if (!takesText(first) || entryHolds(value)) return;
  const takenAway = later.length === 1 && !isFullField(first) && roleOf(first) !== 'spinbutton';
  if (takenAway || (!entryArrived() && focusedElement() !== first)) throw textDidNotArrive();
}

// Called after text was put in at once. Returns what the field would not take that way, and is left to type.
function leftToType(value) {
  const { control, fields: [field] } = entry;
  if (contentOfField(control) === value) return '';
  const focused = focusedElement();
  if (!entryArrived()) {
    if (focused === field) return entryHolds(value) ? '' : value;
    throw textDidNotArrive();
  }
  const kept = contentOfField(control);
  const fields = descendants(document).filter(element => is(element, TEXT_FIELDS) && isVisible(element));
  const movedToNextBox = focused === fields[fields.indexOf(field) + 1] && !contentOfField(focused);
  if (!movedToNextBox || !kept || entryHolds(value)) return '';
  if (!value.startsWith(kept)) throw textDidNotArrive();
  entry.fields.push(focused);
  return value.slice(kept.length);
}

const entryCommands = {
  beginEntry: (_, args) => beginEntry(args),
  afterKey: (_, { value, typed }) => ({ full: followFocus(), supplied: suppliedByMask(value, typed) }),
  entryIsExact: (_, { value = '' }) => contentOfField(entry.control) === value,
  leftToType: (_, { value = '' }) => leftToType(value),
  endTyping: (_, { value = '' }) => endTyping(value),
};
