// The helpers with which an exported test reads a page. What runs in the page is the replay's own script.

// Runs in the page. It scrolls where only that can tell what a person could see, and then scrolls back.
async function readInPage(elements, how) {
  // engine
  let kept = elements.filter(keptBy(how));
  const virtual = READINGS[how.as].whole && !how.countsPlaces && virtualListOf(kept, []);
  if (virtual) {
    await learnAllRows('list', virtual, { find: () => [] });
    if (learnt.get('list').rows) throw new Error('The list draws its rows only as they are scrolled to. Only a replay reads all of them.');
  }
  while (!how.atOnce && !(how.as === 'visible' && kept.length) && [...veilsMet].some(mayFadeIn)) {
    await learnWhatFadesIn([...veilsMet].filter(mayFadeIn), kept);
    kept = elements.filter(keptBy(how));
  }
  return (how.isList ? inShownOrder(kept) : kept).map(element => {
    const { text, lang, truth, box } = how.as === 'count' || how.as === 'visible' ? {} : itemOf(element, how);
    return /^number/.test(how.as) ? { text, language: lang ?? navigator.language } : truth ?? box ?? text;
  });
}

// Reads the matches that a person could see.
async function readAs(as, locator, attribute) {
  const isList = as === 'texts' || as === 'numbers';
  const items = await locator.evaluateAll(readInPage, { as, attribute, isList, countsPlaces: /[.:](nth|first|last)\b/.test(locator) });
  if (as === 'count') return items.length;
  if (as === 'visible') return items.length > 0;
  if (!items.length || (!isList && items.length > 1)) throw new Error(`${locator} has ${items.length} visible matches.`);
  return isList ? items : items[0];
}

const readNumber = async (locator, attribute) => parseNumber(await readAs('number', locator, attribute));

async function readNumbers(locator, attribute) {
  const items = await readAs('numbers', locator, attribute);
  // (300) alone is a count, but beside 1,200 it may be a loss.
  const bracketed = items.find(({ text }) => /^\s*\([^()\p{L}]+\)\s*$/u.test(text));
  if (bracketed && items.some(({ text }) => !text.includes('('))) throw new Error(`The text ${JSON.stringify(bracketed.text)} may or may not be negative.`);
  return items.map(parseNumber);
}

const ANY_CURRENCY = String.raw`(?:\p{L}{0,3}\p{Sc}|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|RON|BRL|MXN|INR|ZAR|kr|Fr|Rs)\b\.?|zł|Kč)`;

// Gives a decimal mark to cents that are raised, as in $12⁹⁹, or that follow the currency, as in 12€99.
function joinCents(text) {
  const [, before, whole, raised = '', plain = '', after] = text.match(/^(\D*)(\d+(?:[.,' ]\d{3})*)(?:[.,]?([⁰¹²³⁴-⁹]{2})|€(\d\d))(\P{N}*)$/u) ?? [];
  if (!whole || !new RegExp(ANY_CURRENCY, 'u').test(text)) return text;
  return before + whole + (whole.includes('.') ? ',' : '.') + raised.normalize('NFKC') + plain + after;
}

// What the text on either side says of a number's digits. In the patterns, # stands for the digits.
function surroundingsOf(before, digits, after) {
  const shape = [before, after].map(side => side.replaceAll('\n', ' ').replaceAll('#', '_')).join('#').trimStart();
  const has = (pattern, flags = '') => new RegExp(pattern, `u${flags}`).test(shape);
  const maybeCurrency = ` ?${ANY_CURRENCY}? ?`;
  const withCents = /[.,]\d\d$/.test(digits);
  const inCents = has(/# ?[¢￠]/u);
  const minusAfter = withCents && has(`#(?:-${maybeCurrency}| ?${ANY_CURRENCY}-) *$`) && !has(`-${maybeCurrency}#`);
  const doubts = {
    'a rounded number': has(/#(?:[kKMB]|\s?(?:k|[mb]n|[万萬亿億千만억]\p{L}*))(?!\p{L})|\p{Sc} ?# ?[mbKMBT](?![\p{L}²³])|# ?[KMB]\p{Sc}/u)
      || has(/#\s?(?:thousand|(?:m|b|tr)illi(?:on|ard)\p{L}*|mil|mill[oó]n\p{L}*|mil[hj][oõãa]\p{L}+|mili[oa]\p{L}+)(?!\p{L})/u, 'i')
      || has(/#\s?(?:mio|mrd|mln|mld|tsd|tys|тыс|млн|млрд|lakhs?|crores?)(?!\p{L})/u, 'i'),
    'a fraction, an exponent or a footnote mark': has(/#[.,]?[\p{No}⁻]|# [¼-¾⅐-⅞]|[¼-¾⅐-⅞] ?#/u),
    'what may be cents or pence': has(/#[pc](?!\p{L})|# p$|¢ ?#/u) || (inCents && has(/[^\P{Sc}¢￠]/u))
      || has(/# ?(?:cts?|cents?|centimes?|c[eé]ntimos?|centavos?|pence|øre|öre|paise|rappen)(?!\p{L})/u, 'i'),
    'a number that may or may not be negative': has(/-,#|(?:CHF|Fr\.?) ?-\.#|-\.# ?(?:CHF|Fr)/u)
      || ((withCents || has(ANY_CURRENCY)) && has(String.raw`\(${maybeCurrency}\.?#${maybeCurrency}\)`))
      || (!minusAfter && has(`#${maybeCurrency}(?:-${maybeCurrency}|CR|DR|Cr|Dr) *$`)),
  };
  return { inCents, minusAfter, doubt: Object.keys(doubts).find(doubt => doubts[doubt]) };
}
