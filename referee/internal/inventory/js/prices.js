// Finds amounts of money: a list's total, and the price that follows a page's heading.

const FIGURE = String.raw`[-−]?\d[\d.,'\s]*`;
const SIGN = `(?:[A-Z]{0,2}(?:${CURRENCY.source}))`;
const AMOUNT = String.raw`[-−]?${SIGN}\s?${FIGURE}|${FIGURE}${SIGN}`;
const WHOLE_AMOUNT = new RegExp(`^(?:${AMOUNT})$`, 'u');
const ANY_AMOUNT = new RegExp(AMOUNT, 'u');
const TOTAL_LABEL = /^(sub-?\s?total|items? total|(cart |order )?total|summe|zwischensumme|sous-total|totaal):?$/i;
const QUANTITY = /^(?:(?:qty|quantity):?\s*|[×x]\s*)?(\d{1,3})(?:\s*[×x])?$/i;
const MOST_AMOUNTS = 30;

const isAmount = text => text.length < 24 && WHOLE_AMOUNT.test(text);
const showsAmount = piece => ANY_AMOUNT.test(wordsShownBy(piece));
const follows = (later, earlier) => !!(earlier.compareDocumentPosition(later) & Node.DOCUMENT_POSITION_FOLLOWING) && !holds(earlier, later);

function describePiece(piece) {
  const test = testAttributeOf(piece);
  const locator = test && matchesOfCSS(test.css).length === 1 ? locatorOf(piece) : locatorByCSS(cssForAll([piece]));
  return { text: wordsShownBy(piece).slice(0, 100).toWellFormed(), locator };
}

function statesAQuantity(item) {
  const fields = [...Element.prototype.querySelectorAll.call(item, 'input, select')].filter(isVisible).map(controlText);
  const texts = [...fields, ...piecesOf(item).map(wordsShownBy)];
  return texts.some(text => (QUANTITY.exec(text)?.[1] ?? /[×x]\s*(\d+)$/.exec(text)?.[1] ?? '1') !== '1');
}

// The total counts only if it is the first amount after the list, and nothing that stands before it could add or take off.
function totalAfter(items) {
  const parent = builtIn(items[0], 'parentElement');
  const around = closest(parent, 'table') ? builtIn(closest(parent, 'table'), 'parentElement') : builtIn(parent, 'parentElement');
  const others = piecesOf(around).filter(piece => !items.some(item => holds(item, piece)) && follows(piece, items[0]));
  const at = others.findIndex(showsAmount);
  if (at < 0 || others.slice(0, at).some(piece => /\d|shipping|delivery|discount|tax|fee/i.test(wordsShownBy(piece)))) return null;
  const labelOf = element => collapse(wordsShownBy(element).replace(ANY_AMOUNT, ''));
  const labels = [labelOf(others[at]), labelOf(builtIn(others[at], 'parentElement')), at ? wordsShownBy(others[at - 1]) : ''];
  return TOTAL_LABEL.test(labels.find(Boolean) ?? '') ? describePiece(others[at]) : null;
}

function describeHeadline() {
  const headings = [...document.querySelectorAll('h1')].filter(heading => isVisible(heading) && !closest(heading, SITE_FRAME));
  if (headings.length !== 1) return {};
  const [heading] = headings;
  const isOwn = piece => showsAmount(piece) && follows(piece, heading) && !itemAround(piece) && !closest(piece, SITE_FRAME);
  const amounts = piecesOf(closest(heading, 'main, body')).filter(isOwn).slice(0, MOST_AMOUNTS);
  return { heading: wordsShownBy(heading), amounts: amounts.map((piece, i) => (i ? { text: wordsShownBy(piece) } : describePiece(piece))) };
}
