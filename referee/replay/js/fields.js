// Remembers what steps have entered in fields, to tell whether the page keeps it.

// For each field: the text, whether it was typed after what was there, and whether it was lost at the last check.
const enteredValues = new Map();

const lettersOf = text => withoutFormatting(text.normalize('NFKD'));
const groupsOf = text => text.toLowerCase().match(/\p{L}+|\d+/gu)?.map(group => group.replace(/^0+(?=\d)/, '')).join(' ');
const amountOf = text => parseFloat(text.replace(/[^\d.-]/g, ''));

// Formatting, letter case and maxlength are no changes.
function showsEntered(field, { value, appended }) {
  if (field.localName === 'select') return [...field.selectedOptions].some(option => option.value === value || collapse(option.label) === collapse(value));
  const content = contentOfField(field);
  const [want, have] = [lettersOf(value), lettersOf(content)];
  if (!want || want === have || groupsOf(value) === groupsOf(content)) return true;
  if (isFullField(field) && (appended || want.startsWith(have))) return true;
  if (/^[\d.,\s-]+$/.test(value) && amountOf(value) === amountOf(content)) return true;
  const isDressed = /[^\p{L}\p{N}]/u.test(content);
  if ((appended || isDressed) && have.includes(want)) return true;
  // A mask takes as much as it has room for.
  return isDressed && have.length > 3 && !/\p{L}/u.test(content) && want.includes(have.slice(1));
}

// A field for tags hands its text to a chip, and a combobox shows the choice that it made of it.
function handsTextOn(field, { value }) {
  if (field.localName === 'select') return false;
  if (is(field, '[role=combobox], [aria-autocomplete], [list]')) return true;
  const near = field.parentElement?.parentElement;
  return !contentOfField(field) && /[,; ]/.test(value) && !!near && lettersOf(near.textContent).includes(lettersOf(value.split(/[,; ]/)[0]));
}

// Returns the field. What other steps have changed since the last check, as sending a form does, was not lost.
function noteEntered(field, value, appended) {
  for (const [other, entered] of enteredValues) if (!entered.lost && !showsEntered(other, entered)) enteredValues.delete(other);
  enteredValues.delete(field);
  // A line break is the Enter key, which may rightly empty the field.
  if ((field.localName === 'select' || takesText(field)) && !(appended && value.includes('\n'))) enteredValues.set(field, { value, appended });
  return field;
}

function lostInput(field, { value }) {
  const name = nameInWords(field);
  const content = field.localName === 'select' ? controlText(field) : contentOfField(field);
  if (field.type === 'password') return sightOf(`the field ${name} did not keep the password that was entered`, name);
  return sightOf(`the field ${name} was given ${inQuotes(value)}, and ${content ? `shows ${inQuotes(content)}` : 'is empty'}`, name);
}

function checkFields() {
  // Keys that run on through the boxes of a code or a date belong to no one field.
  if (entry?.fields.length > 1 || entry?.inSections) enteredValues.delete(entry.control);
  const present = [...enteredValues].filter(([field]) => field.isConnected && isVisible(field));
  for (const [field, entered] of present) entered.lost = !showsEntered(field, entered) && !handsTextOn(field, entered);
  const lost = present.filter(([, entered]) => entered.lost);
  blamed.set('lost', lost.map(([field]) => field));
  return { count: present.length, lost: lost.map(([field, entered]) => lostInput(field, entered)) };
}
