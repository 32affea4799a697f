// Accessible names and descriptions as Playwright has them, after the W3C's Accessible Name Computation.

const NAMED_BY_CONTENT = wordSet(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio
  option radio row rowheader switch tab tooltip treeitem`);
// These give their content to the name of an element around them.
const PASSES_CONTENT_ON = wordSet(`caption code contentinfo definition deletion emphasis insertion list listitem mark none paragraph
  presentation region rowgroup strong subscript superscript table term time`);
const NEVER_NAMED = wordSet(`caption code definition deletion emphasis generic insertion mark paragraph presentation strong subscript
  superscript term time`);
const CAPTIONS = { fieldset: 'legend', figure: 'figcaption', table: 'caption' };

// A walk has the elements `visited`, and says how it came to this one: `inner` if it is not the one to be named, `borrowed`
// if it lies in a label or a caption, and `referred` if aria-labelledby or aria-describedby has led there.
function accessibleName(element, { hiddenToo = isOutOfAria(element) } = {}) {
  return NEVER_NAMED.has(roleOf(element)) ? '' : collapse(wordsOf(element, { visited: new Set(), hiddenToo }));
}

function accessibleDescription(element, { hiddenToo }) {
  if (!element.hasAttribute('aria-describedby')) return collapse(element.getAttribute('aria-description') ?? element.getAttribute('title') ?? '');
  return collapse(borrowedWords(referredBy(element, 'aria-describedby'), { visited: new Set(), hiddenToo, referred: true }));
}

// What is hidden still lends its words where it is named outright.
const borrowedWords = (sources, walk) => sources
  .map(source => wordsOf(source, { ...walk, inner: true, borrowed: true, hiddenToo: walk.hiddenToo || isOutOfAria(source) })).filter(Boolean).join(' ');

function wordsOf(element, walk) {
  if (walk.visited.has(element) || (!walk.hiddenToo && isOutOfAria(element))) return '';
  const labels = referredBy(element, 'aria-labelledby');
  const referred = walk.referred ? '' : borrowedWords(labels, { ...walk, referred: true });
  if (referred) return referred;
  walk.visited.add(element);
  const role = roleOf(element);
  const value = walk.inner && !labels.includes(element) ? embeddedValue(element, role, walk) : undefined;
  if (value !== undefined) return value;
  if (element.getAttribute('aria-label')?.trim()) return element.getAttribute('aria-label');
  const native = isPresentational(role) ? undefined : nativeWords(element, walk);
  if (native !== undefined) return native;
  const takesContent = NAMED_BY_CONTENT.has(role) || walk.borrowed || element.localName === 'summary' || (walk.inner && (!role || PASSES_CONTENT_ON.has(role)));
  const content = takesContent ? contentWords(element, { ...walk, inner: true }) : '';
  if (walk.inner ? content : content.trim()) return content;
  return isPresentational(role) ? '' : element.getAttribute('title') ?? '';
}

// A control inside another's name gives its value.
function embeddedValue(control, role, walk) {
  switch (role) {
    case 'textbox': return is(control, 'input, textarea') ? control.value : builtIn(control, 'textContent');
    case 'combobox': case 'listbox': {
      if (control.localName === 'input') return control.value;
      const options = control.localName === 'select' ? [...control.selectedOptions] : descendants(control).filter(option => is(option, '[role=option][aria-selected=true]'));
      return options.map(option => wordsOf(option, walk)).join(' ');
    }
    case 'progressbar': case 'scrollbar': case 'slider': case 'spinbutton': case 'meter':
      return control.getAttribute('aria-valuetext') ?? control.getAttribute('aria-valuenow') ?? control.getAttribute('value') ?? '';
    case 'menu': return '';
    default: return undefined;
  }
}

// Returns undefined where HTML gives the element no name of its own.
function nativeWords(element, walk) {
  const [tag, title] = [builtIn(element, 'localName'), element.getAttribute('title') ?? ''];
  if (is(element, 'input:is([type=button], [type=submit], [type=reset])')) return element.value.trim() || ({ submit: 'Submit', reset: 'Reset' }[element.type] ?? title);
  const labels = is(element, 'button, input, output, select, textarea') && !walk.referred ? [...element.labels ?? []] : [];
  if (labels.length) return borrowedWords(labels, walk);
  if (is(element, 'input[type=file]')) return 'Choose File';
  if (is(element, 'input[type=image]')) return element.alt.trim() || title.trim() || 'Submit';
  if (is(element, 'input, select, textarea')) return title || (/^(textarea|text|password|number|search|tel|email|url)$/.test(element.type) ? element.placeholder : '');
  if (tag === 'img' || tag === 'area') return element.alt.trim() || title;
  const captionTag = element instanceof SVGElement ? 'title' : Object.hasOwn(CAPTIONS, tag) && CAPTIONS[tag];
  const caption = captionTag && [...builtIn(element, 'children')].find(child => child.localName === captionTag);
  if (caption) return borrowedWords([caption], walk);
  if (tag === 'table') return element.getAttribute('summary') || undefined;
  return is(element, 'fieldset, figure, output') ? title : undefined;
}

function contentWords(element, walk) {
  const words = [...flatChildren(element), ...referredBy(element, 'aria-owns')].map(child => {
    if (!(child instanceof Element)) return child instanceof Text ? child.data : '';
    return getComputedStyle(child).display === 'inline' && child.localName !== 'br' ? wordsOf(child, walk) : ` ${wordsOf(child, walk)} `;
  });
  return generatedWords(element, '::before') + words.join('') + generatedWords(element, '::after');
}

function generatedWords(element, pseudo) {
  const { content, display, visibility } = getComputedStyle(element, pseudo);
  if (content === 'none' || display === 'none' || visibility === 'hidden') return '';
  const tokens = content.match(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)"])*\)|"(?:[^"\\]|\\.)*"|\S+/g) ?? [];
  // After a slash comes the text for screen readers. A picture or a counter leaves no words at all.
  const spoken = tokens.slice(tokens.indexOf('/') + 1);
  if (!spoken.every(token => token.startsWith('"'))) return '';
  const words = spoken.map(token => unescapedCSS(token.slice(1, -1))).join('');
  return display === 'inline' ? words : ` ${words} `;
}

const LONGEST_SPOKEN_NAME = 60;

// What a person would call an element. One that holds much else has no name worth saying.
function spokenName(element) {
  if (Element.prototype.getElementsByTagName.call(element, '*').length > 20 && !is(element, 'select')) return '';
  const name = accessibleName(element) || (is(element, 'input, select, textarea, [contenteditable]') ? '' : collapse(builtIn(element, 'innerText') ?? ''));
  return name.length <= LONGEST_SPOKEN_NAME ? name.toWellFormed() : '';
}
