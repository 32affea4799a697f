// Playwright's matchers. Each says whether it holds of the matches, and what was there.

// As in models/expect.go.
const AS_EXPECTED = 'as expected';
const NO_MATCH = 'has no match';

const ARIA_DISABLES = wordSet(`application button checkbox columnheader combobox grid gridcell group link listbox menu menubar menuitem
  menuitemcheckbox menuitemradio option radio radiogroup row rowheader scrollbar searchbox separator slider spinbutton switch tab
  tablist textbox toolbar tree treegrid treeitem`);
const CHECKABLE = wordSet('checkbox menuitemcheckbox menuitemradio option radio switch treeitem');

const quotation = text => JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);

// What is inside a button stands for the button, and a label for its control.
function controlBehind(element) {
  if (is(element, 'input, textarea, select') || element.isContentEditable) return element;
  const outer = closest(element, 'button, [role=button], [role=checkbox], [role=radio]') ?? element;
  return is(outer, 'a, button, [role=link], [role=button], [role=checkbox], [role=radio]') ? outer : closest(outer, 'label')?.control ?? outer;
}

function isSwitchedOff(control) {
  const stated = ARIA_DISABLES.has(roleOf(control)) && flatClosest(control, node => is(node, '[aria-disabled=true i], [aria-disabled=false i]'));
  return is(control, ':is(button, input, select, textarea, option, optgroup):disabled') || (!!stated && is(stated, '[aria-disabled=true i]'));
}

function isCheckedBox(element) {
  const control = controlBehind(element);
  if (is(control, 'input:is([type=checkbox], [type=radio])')) return control.checked;
  if (!CHECKABLE.has(roleOf(control))) throw wrongKind(element, 'a checkbox or a radio button');
  return control.getAttribute('aria-checked') === 'true';
}

function isEditable(element) {
  const control = controlBehind(element);
  if (!is(control, 'input, textarea, select, [role]') && !control.isContentEditable) throw wrongKind(element, 'a field');
  return !isSwitchedOff(control) && !is(control, ':is(input, textarea, select)[readonly], :not(input, textarea, select)[aria-readonly=true]');
}

function fieldValue(element) {
  const control = controlBehind(element);
  if (!is(control, 'input, textarea, select')) throw wrongKind(element, 'a field');
  return control.value;
}

// Each row has a state, its opposite, and the test for the first.
const STATES = [
  ['visible', 'hidden', element => isVisible(element)],
  ['attached', 'detached', () => true],
  ['enabled', 'disabled', element => !isSwitchedOff(controlBehind(element))],
  ['checked', 'unchecked', isCheckedBox],
  ['editable', 'readonly', isEditable],
  ['focused', 'not focused', element => element.getRootNode().activeElement === element],
  ['empty', 'not empty', element => !(is(element, 'input, textarea') ? element.value : builtIn(element, 'textContent').trim())],
];

const wholeText = (element, { useInnerText }) => (useInnerText ? builtIn(element, 'innerText') : markupText(element));
const classesOf = element => element.getAttribute('class') ?? '';

// `tidy` lets a text differ in its white space.
const TEXT_MATCHERS = {
  toHaveText: { what: 'text', read: wholeText, tidy: true },
  toContainText: { what: 'text', read: wholeText, tidy: true, fits: (have, want) => have.includes(want) },
  toHaveValue: { what: 'value', read: fieldValue },
  toHaveAttribute: { what: 'attribute', read: (element, { attribute }) => element.getAttribute(attribute) },
  toHaveClass: { what: 'class', read: classesOf },
  toContainClass: { what: 'class', read: classesOf, fits: (have, want) => [...wordSet(want)].every(name => wordSet(have).has(name)) },
  toHaveId: { what: 'id', read: element => element.getAttribute('id') ?? '' },
  toHaveAccessibleName: { what: 'name', read: element => accessibleName(element, { hiddenToo: false }), tidy: true },
  toHaveURL: { what: 'address', read: () => location.href },
  toHaveTitle: { what: 'title', read: () => builtIn(document, 'title'), tidy: true },
};

function isAsExpected(text, expected, { name, ignoreCase }) {
  const { tidy, fits: compare = (have, want) => have === want } = TEXT_MATCHERS[name];
  if (expected.regexp) {
    const flags = ignoreCase === undefined ? expected.flags : (expected.flags ?? '').replace('i', '') + (ignoreCase ? 'i' : '');
    return unlessInvalid(() => new RegExp(expected.text, flags).test(text));
  }
  const [have, want] = [text, expected.text].map(words => (tidy ? collapse(words) : words)).map(words => (ignoreCase ? words.toLowerCase() : words));
  return compare(have, want);
}

function compareList(elements, matcher) {
  const { expected = [], name } = matcher;
  const { what, read, tidy } = TEXT_MATCHERS[name];
  const texts = elements.map(element => read(element, matcher));
  const fitting = texts.reduce((next, text) => next + (next < expected.length && isAsExpected(text, expected[next], matcher)), 0);
  return {
    fits: fitting === expected.length && (name === 'toContainText' || texts.length === expected.length),
    found: `has the ${what} [${texts.slice(0, 20).map(text => quotation(tidy ? collapse(text) : text)).join(', ')}${texts.length > 20 ? ', …' : ''}]`,
  };
}

function compareOne(element, matcher) {
  if (matcher.state) {
    const [state, opposite, test] = STATES.find(row => row.includes(matcher.state));
    const found = test(element) ? state : opposite;
    return { fits: found === matcher.state, found: `is ${found}` };
  }
  const { what, read, tidy } = TEXT_MATCHERS[matcher.name];
  const text = read(element, matcher);
  if (text === null) return { fits: false, found: `has no attribute ${matcher.attribute}` };
  const isPassword = element?.type === 'password' && what !== 'class';
  return {
    fits: !matcher.expected || isAsExpected(text, matcher.expected[0], matcher),
    found: isPassword ? `has another ${what}` : `has the ${what} ${quotation(tidy ? collapse(text) : text)}`,
  };
}

// Returns AS_EXPECTED, or what was there instead. A matcher of the page has no parts.
function outcomeOfExpect(elements, matcher, parts) {
  const { not = false, list, name, state } = matcher;
  let compared;
  if (name === 'toHaveCount') compared = { fits: elements.length === matcher.count, found: `has ${elements.length} ${elements.length === 1 ? 'match' : 'matches'}` };
  else if (list) compared = compareList(elements, matcher);
  else if (elements.length || !parts.length) compared = compareOne(elements.length > 1 ? only(parts, anyElement) : elements[0], matcher);
  else if (['visible', 'attached', 'hidden', 'detached'].includes(state)) compared = { fits: state === 'hidden' || state === 'detached' };
  else return NO_MATCH;
  if (compared.fits !== not) return AS_EXPECTED;
  return parts.length && !elements.length ? NO_MATCH : compared.found.toWellFormed();
}

function observeExpect(parts, { name, matcher }) {
  const elements = parts.length ? query(parts, anyElement).matches : [];
  const text = outcomeOfExpect(elements, matcher, parts);
  observed.set(name, elements);
  return { count: elements.length, items: [{ text }], structure: structureAround(elements, parts) };
}
