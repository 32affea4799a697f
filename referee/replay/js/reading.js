// Reads what a person sees.

const isStruck = style => style.textDecorationLine.includes('line-through');

function transformed(text, { textTransform }, lang) {
  if (textTransform === 'uppercase') return text.toLocaleUpperCase(lang);
  if (textTransform === 'lowercase') return text.toLocaleLowerCase(lang);
  if (textTransform === 'capitalize') return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, letter => letter.toLocaleUpperCase(lang));
  return text;
}

function languageOf(element) {
  const name = flatClosest(element, node => node.getAttribute('lang'))?.getAttribute('lang') ?? '';
  try {
    return Intl.getCanonicalLocales(name.replace('_', '-'))[0];
  } catch {
    return undefined;
  }
}

function controlText(control) {
  if (control.localName === 'select') return [...control.selectedOptions].map(option => option.label).join('\n');
  return /^(checkbox|radio|hidden|password|file|range|color)$/.test(control.type) ? '' : control.value;
}

// Digits that are raised or of another size, as in $12⁹⁹, are not more digits of the number beside them.
function standsApart(element, style) {
  return style.verticalAlign !== 'baseline' || style.fontSize !== getComputedStyle(flatParent(element)).fontSize
    || (style.position !== 'static' && style.top !== '0px');
}

// The text as it is drawn. A line break stands wherever one box ends and another begins.
function seenText(root, { forNumber = false } = {}) {
  const lang = languageOf(root);
  function read(element) {
    const style = getComputedStyle(element);
    if (element !== root) {
      const drawn = style.display === 'contents' || element.checkVisibility();
      if (!drawn || style.opacity === '0' || isForScreenReaders(element, style)) return '';
    }
    if (element.localName === 'br') return '\n';
    if (forNumber && isStruck(style)) return '\n';
    if (is(element, CONTROLS)) return `\n${controlText(element)}\n`;
    if (is(element, 'script, style, noscript, iframe, video, audio, canvas, svg title, svg desc')) return '';
    const ownTextShows = style.visibility === 'visible' && style.fontSize !== '0px' && !is(element, 'details:not([open])');
    const text = [...flatChildren(element)].map(child => {
      if (child instanceof Element) return read(child);
      return child instanceof Text && ownTextShows ? transformed(child.data.replace(/[\t\n\r ]+/g, ' '), style, lang) : '';
    }).join('');
    if (!/^(inline|contents|ruby)/.test(style.display)) return `\n${text}\n`;
    return forNumber && element !== root && standsApart(element, style) ? `\0${text}\0` : text;
  }
  return read(root).replace(/(?<=\p{Nd})\0+(?=\p{Nd})/gu, '\n').replaceAll('\0', '').replace(/ *\n[\n ]*/g, '\n').replace(/ +/g, ' ').trim();
}

// An option of a closed select has no box, yet it is there to be read.
const isReadable = element => isVisible((element.localName === 'option' && !element.hidden && element.closest('select')) || element);

function isStruckThrough(element) {
  return !!flatClosest(element, node => isStruck(getComputedStyle(node)));
}

function valueOf(element) {
  const control = controlOf(element);
  if (control.isContentEditable) return collapse(seenText(control));
  if (!is(control, `${CONTROLS}, output, option, button`)) throw wrongKind(element, 'a form control');
  return control.value;
}

// The elements behind each observation, kept for outlining.
const observed = new Map();

function observe(parts, { name, as, attribute }) {
  const numeric = as === 'number' || as === 'numbers';
  const byEye = !attribute && (numeric || as === 'text' || as === 'texts');
  const shown = element => isReadable(element)
    && !(byEye && (isForScreenReaders(element, getComputedStyle(element)) || (numeric && isStruckThrough(element))));
  const counting = as === 'count' || as === 'visible';
  const elements = counting ? query(parts, shown).matches : as === 'texts' || as === 'numbers' ? some(parts, shown) : [only(parts, shown)];
  observed.set(name, elements);
  const textOf = element => {
    if (as === 'value' && !attribute) return valueOf(element);
    if (!attribute) return numeric ? seenText(element, { forNumber: true }) : collapse(seenText(element));
    if (!element.hasAttribute(attribute)) throw new Obstacle('unreadable', `matches ${describe(element)}, which has no attribute ${attribute}`);
    return element.getAttribute(attribute);
  };
  return {
    count: elements.length,
    items: counting ? [] : elements.map(element => ({
      text: textOf(element).toWellFormed(), lang: numeric ? languageOf(element) : undefined, password: element.type === 'password' && as === 'value',
    })),
    structure: structureAround(elements, parts),
  };
}

// The page says that it is still at work.
const looksBusy = () => [...document.querySelectorAll('[aria-busy=true]')].some(isVisible);

// Images whose load was tried and failed. `failed` are the image requests that did, which finds backgrounds too.
async function brokenImages(failed) {
  const elements = descendants(document);
  const suspects = elements.filter(element => element.localName === 'img' && element.complete && !element.naturalWidth && element.currentSrc);
  // An SVG with no size of its own has no natural width either, but it decodes.
  const verdicts = await Promise.all(suspects.map(image => image.decode().then(() => null, () => image)));
  const broken = verdicts.filter(Boolean).map(element => ({ element, url: element.currentSrc }));
  for (const element of failed.length ? elements : []) {
    const { backgroundImage } = getComputedStyle(element);
    broken.push(...failed.filter(url => backgroundImage.includes(`"${url}"`)).map(url => ({ element, url })));
  }
  observed.set('broken_images', broken.map(({ element }) => element));
  return broken.map(({ url }) => url);
}
