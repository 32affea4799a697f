// Names what a selector that matches nothing may have meant. The names are for the finder: nothing here is ever acted on.

const MOST_NEAR = 3;
const MOST_CANDIDATES = 2000;
const LEAST_LIKENESS = 0.4;
const TEST_IDS = ['data-testid', 'data-test', 'data-test-id'];

function letterPairs(text) {
  const letters = ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ').trim()} `;
  return new Set(Array.from({ length: letters.length - 1 }, (_, i) => letters.slice(i, i + 2)));
}

// From 0 to 1: the share of letter pairs that two texts have in common. One that holds the other is near too.
function likeness(wanted, text) {
  const [ours, theirs] = [letterPairs(wanted), letterPairs(text)];
  const common = [...ours].filter(pair => theirs.has(pair)).length;
  const sorted = words => [...words.toLowerCase()].sort().join('');
  const isSlip = sorted(wanted) === sorted(text) || (wanted.length > 2 && text.toLowerCase().includes(wanted.toLowerCase()));
  return Math.max(2 * common / (ours.size + theirs.size), isSlip ? 0.6 : 0);
}

// The words that a part looks for.
function wordsIn(part) {
  if (part.text) return part.text.text;
  const compounds = part.css?.map(complex => complex.at(-1)) ?? [];
  return compounds.map(({ native = '', pseudos = [] }) => pseudos.find(pseudo => pseudo.text)?.text.text
    ?? native.replace(/^[\w-]*|\[[\w-]+[~|^$*]?=|:[\w-]+/g, ' ').replace(/["'\]#.]/g, '')).join(' ').trim();
}

const quoted = text => `'${text.replace(/[\\']/g, '\\$&')}'`;
const exactly = text => ({ comparison: '=', text });

// The ways of naming an element, the best first. Each has its words, its code and the part that it stands for.
function locatorsOf(element, testID) {
  const [role, ways] = [roleOf(element), []];
  const name = role && !isOutOfAria(element) ? accessibleName(element) : '';
  if (name) ways.push([name, `getByRole('${role}', { name: ${quoted(name)}, exact: true })`, { engine: 'role', role, text: exactly(name) }]);
  const id = element.getAttribute(testID);
  if (id) ways.push([id, `getByTestId(${quoted(id)})`, { engine: 'attribute', attributes: [testID], text: exactly(id) }]);
  const placeholder = element.getAttribute('placeholder');
  if (placeholder) ways.push([placeholder, `getByPlaceholder(${quoted(placeholder)}, { exact: true })`, { engine: 'attribute', attributes: ['placeholder'], text: exactly(placeholder) }]);
  const text = collapse(markupText(element));
  if (!name && text && isSmallestWith(element, exactly(text))) ways.push([text, `getByText(${quoted(text)}, { exact: true })`, { engine: 'text', text: exactly(text) }]);
  return ways.filter(([words]) => words.length <= 80).map(([words, code, part]) => ({ words, code, part }));
}

function bestLocatorOf(element, wanted, testID) {
  const ways = locatorsOf(element, testID);
  // CSS finds an element by names that no locator of it shows.
  const unseen = wanted.css ? ['id', 'name', 'class', ...TEST_IDS].map(name => element.getAttribute(name)).filter(Boolean) : [];
  const score = words => (wanted.words ? likeness(wanted.words, words) : 0);
  const best = ways.toSorted((a, b) => score(b.words) - score(a.words))[0];
  const sameRole = wanted.role === roleOf(element) ? 0.2 : 0;
  const onlyText = best?.part.engine === 'text' ? 0.01 : 0;
  return best && { ...best, score: Math.max(score(best.words), ...unseen.map(score)) + sameRole - onlyText };
}

// Returns up to three locators, for the first part of the selector that leaves nothing.
function nearMatches(parts, { attribute: testID }) {
  const lost = parts.findIndex((_, i) => !query(parts.slice(0, i + 1), anyElement).matches.length);
  const part = parts.slice(0, lost < 0 ? undefined : lost + 1).findLast(wordsIn);
  if (!part) return [];
  const wanted = { words: wordsIn(part), role: part.role, css: part.engine === 'css' };
  const near = descendants(document).filter(isVisible).slice(0, MOST_CANDIDATES).map(element => bestLocatorOf(element, wanted, testID))
    .filter(candidate => candidate?.score >= LEAST_LIKENESS).sort((a, b) => b.score - a.score);
  // A label, or the words in a button, would only repeat its control.
  const repeats = (one, other) => one.code === other.code || (one.words === other.words && one.part.engine === 'text');
  const distinct = [];
  for (const candidate of near) {
    if (distinct.length < MOST_NEAR && !distinct.some(kept => repeats(candidate, kept))) distinct.push(candidate);
  }
  return distinct.map(({ code, part: named }) => {
    const count = locate(document, [named]).filter(isVisible).length;
    return (count > 1 ? `${code} (${count} matches)` : code).toWellFormed();
  });
}
