// Joins the pieces of a text that holds a number. Digits that only look like neighbours in the markup stay apart,
// and the raised cents of a price get their decimal mark.

const CURRENCY = /\p{Sc}|\b(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|RON|BRL|MXN|INR|ZAR|kr|lei|Rs|Fr)\b|zł|Kč/u;

// How a run stands to the one before it. Generated content has no box to measure, so its style must tell.
function placementOf(run, before) {
  if (!run.style || !before.style) return {};
  const [size, sizeBefore] = [run, before].map(({ style }) => parseFloat(style.fontSize));
  const resized = { smaller: size < sizeBefore * 0.9, larger: size > sizeBefore / 0.9 };
  if (!run.node || !before.node) {
    const isLifted = run.style.verticalAlign !== before.style.verticalAlign || run.style.top !== before.style.top;
    return { ...resized, beside: run.style.display.startsWith('inline'), raised: isLifted };
  }
  const [box, boxBefore] = [textBox(run.node), textBox(before.node)];
  const gap = -overlapOf(box, boxBefore, ACROSS);
  return {
    ...resized,
    beside: overlapOf(box, boxBefore, DOWN) > 0 && Math.abs(gap) < sizeBefore * 0.6,
    raised: boxBefore.bottom - box.bottom > sizeBefore * 0.25,
    parted: gap > sizeBefore * 0.2 || Math.abs(box.bottom - boxBefore.bottom) > sizeBefore * 0.2,
  };
}

// Two digits are cents after a whole amount of money. A footnote is a link, and an exponent has no currency.
function areCents(run, { before, after, root }) {
  const around = flatParent(root)?.textContent ?? '';
  const rest = after.replace(CURRENCY, '').trim();
  const link = closest(run.element, 'a, [role=doc-noteref]');
  return /^\s*\d\d(?!\d)/.test(after) && /^\d\d\s*(?:$|[/*†]|per\b|each\b|ea\b)/i.test(rest) && !/[.,]\d\d?$/.test(before)
    && CURRENCY.test(before + after + (collapse(around).length < 20 ? around : ''))
    && !(link && !/\d\D*\d\D*\d/.test(link.textContent));
}

function joinedFigures(runs, root) {
  let [text, between, previous] = ['', '', null];
  runs.forEach((run, index) => {
    if (!run.text.trim()) return void (between += run.text);
    const before = text.trimEnd();
    let piece = between + run.text;
    if (/\p{Nd}$/u.test(before.slice(-2)) && /^\s*\p{Nd}/u.test(run.text)) {
      const { smaller, larger, raised, beside, parted } = placementOf(run, previous);
      const isSpaced = text !== before || run.text.startsWith(' ') || between === ' ';
      const after = runs.slice(index, index + 20).map(later => later.text).join('');
      if (beside && (raised || (smaller && !isSpaced)) && !larger && areCents(run, { before: before.slice(-40), after, root })) {
        [text, piece] = [before, (/\.\d{3}$/.test(before) ? ',' : '.') + run.text.trimStart()];
      } else if (smaller || larger || raised || (parted && !isSpaced)) {
        piece = `\n${piece}`;
      }
    } else if (/^[23]$/.test(piece) && /(?:\b|\d)(?:[kcdm]?m|ft|in|yd)$/.test(text.slice(-4)) && placementOf(run, previous).raised) {
      piece = piece === '2' ? '²' : '³';
    } else if (/\d[.,]$/.test(before.slice(-2)) && /^\d$/.test(piece) && placementOf(run, previous).raised) {
      // A footnote follows the full stop.
      piece = `\n${piece}`;
    }
    [text, between, previous] = [text + piece, '', run];
  });
  return text;
}
