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

const isReadable = element => isVisible(standInFor(element));

function isStruckThrough(element) {
  return !!flatClosest(element, node => remembered('struck', node, () => isStruck(styleOf(node))));
}

function valueOf(element) {
  const control = controlOf(element);
  if (control.isContentEditable) return collapse(seenText(control));
  if (!is(control, `${CONTROLS}, output, option, button`)) throw wrongKind(element, 'a form control');
  return control.value;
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
