// What the built-in rules find wrong on a page, in the form that the referee takes.

// The elements at fault for each kind of trouble, kept for outlining.
const blamed = new Map();

const MOST_SIGHTS = 20;

const inQuotes = words => `“${words.length > 80 ? `${words.slice(0, 80)}…` : words}”`;

// Names an element as a tester would.
function nameInWords(element) {
  const name = accessibleName(element) || element.getAttribute('placeholder') || (is(element, CONTROLS) ? '' : collapse(element.innerText ?? ''));
  return name ? inQuotes(name) : describe(element);
}

// `subject` is the same each time that the bug shows, whatever numbers the page has then.
const sightOf = (text, subject) => ({ text: text.toWellFormed(), subject: subject.replace(/\d+/g, '0').toWellFormed(), frame: location.href });

function wideElements() {
  const { clientWidth, scrollWidth } = pageScroller();
  blamed.delete('wide');
  if (scrollWidth <= clientWidth + 1 || /hidden|clip/.test(styleOf(pageOverflowSource()).overflowX)) return [];
  const isRightToLeft = styleOf(document.documentElement).direction === 'rtl';
  const sticksOut = element => (isRightToLeft ? boxOf(element).left + scrollX < -1 : boxOf(element).right + scrollX > clientWidth + 1);
  const holdsIn = element => styleOf(element).position === 'fixed' || overflowOf(element, ACROSS) !== 'shows';
  const widest = descendants(document).find(element =>
    hasArea(boxOf(element)) && sticksOut(element) && styleOf(element).position !== 'fixed' && !flatClosest(flatParent(element), holdsIn));
  const words = `the page is ${scrollWidth} px wide in a window of ${clientWidth} px`;
  if (!widest) return [sightOf(words, 'the page')];
  blamed.set('wide', [widest]);
  return [sightOf(`${words}: ${describe(widest)} sticks out`, describe(widest).replace(/>.*/s, '>'))];
}

// Takes the names of two observations whose boxes overlap.
function unlessNested(names) {
  const [one, other] = names.map(name => observed.get(name)?.[0]);
  if (!one || !other) throw new Obstacle('unreadable', `was replaced between the readings of ${names.join(' and ')}`);
  if (holds(one, other) || holds(other, one)) return [];
  blamed.set('overlap', [one, other]);
  const words = `${nameInWords(one)} and ${nameInWords(other)} overlap`;
  return [sightOf(words, words)];
}

// The trouble that the page had before the last input. It is null until this document has had some.
let troubleBefore = null;

const isBrokenImage = image => image.complete && !image.naturalWidth;

function noteTroubleBefore() {
  troubleBefore = new Set([...garbledTexts([]).map(({ text }) => text), ...[...document.images].filter(isBrokenImage).map(image => image.currentSrc)]);
  blamed.delete('garbled');
}

// Keeps to the trouble that lies in an observed element or, if a step has acted, is new since.
async function witness({ texts = [], failed = [], acted }) {
  const read = [...observed].filter(([name]) => name !== 'broken_images').flatMap(([, elements]) => elements);
  const bears = (element, what) => read.some(outer => holds(outer, element)) || (acted && troubleBefore && !troubleBefore.has(what));
  const garbled = garbledTexts(texts, bears);
  const images = (await brokenImages(failed)).map((url, i) => ({ url, element: observed.get('broken_images')[i] }))
    .filter(({ element, url }) => (element.localName === 'img' ? bears(element, url) : read.some(outer => holds(outer, element))));
  observed.set('broken_images', images.map(({ element }) => element));
  return { garbled, images: images.map(({ url }) => url) };
}

const sightCommands = {
  garbledTexts: (_, { texts = [] }) => garbledTexts(texts),
  wideElements,
  noteTroubleBefore,
  unlessNested: (_, { texts }) => unlessNested(texts),
  witness: (_, args) => witness(args),
};
