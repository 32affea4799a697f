// The text of an element as it is drawn.

const LINE_BREAK = { text: '\n' };

// Private-use characters, arrows, shapes and emoji.
const ICON_GLYPHS = /(?![°℃℉©®™№])[\p{Co}\p{So}\u2190-\u21ff\u2768-\u2775\u27f0-\u27ff\u2900-\u297f]|\ufe0f|^\s*[×‹›«»⌃⌄]\s*$/gu;

const unescapedCSS = text => text.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, (_, code, char) => char ?? String.fromCodePoint(parseInt(code, 16)));

// Transparent letters still show if a gradient, a shadow or an outline draws them.
function hasInk(element, style) {
  if (style.fontSize === '0px') return false;
  if (!/^rgba\(.*, 0\)$|\/ 0\)$/.test(style.webkitTextFillColor) || !(element instanceof HTMLElement)) return true;
  return style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px' || !!flatClosest(element, outer => styleOf(outer).backgroundClip.includes('text'));
}

function isGeneratedShown(element, style) {
  const isTiny = style.overflow !== 'visible' && Math.min(parseFloat(style.width), parseFloat(style.height)) <= 1;
  const isHidden = style.visibility !== 'visible' && (styleOf(element).visibility === 'visible' || isInvisible(element));
  const isAway = style.position === 'absolute' && (Math.min(parseFloat(style.left), parseFloat(style.top)) < -500 || /^rect\([01]px,? [01]px/.test(style.clip));
  return style.display !== 'none' && !isTiny && !isHidden && !isAway && !isSeeThrough(style) && hasInk(element, style)
    && style.scale !== '0' && !style.transform.startsWith('matrix(0, 0,');
}

// What ::before or ::after writes. The browser does not tell the value of a counter, so such a run is only marked.
function generatedRuns(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === 'none' || content === 'normal' || !isGeneratedShown(element, style)) return [];
  if (/icon|awesome|glyph|material symbols/i.test(style.fontFamily.split(',')[0])) return [];
  const tokens = content.match(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  // After a slash comes the text for screen readers.
  const drawn = tokens.includes('/') ? tokens.slice(0, tokens.indexOf('/')) : tokens;
  if (drawn.some(token => token.startsWith('counter'))) return [{ text: '', counter: pseudo }];
  const text = drawn.filter(token => token.startsWith('"')).map(token => unescapedCSS(token.slice(1, -1))).join('').replace(ICON_GLYPHS, '');
  const run = { text: text.replace(/\s+/g, ' '), element, style };
  if (!text) return [];
  return style.display.startsWith('inline') ? [run] : [LINE_BREAK, run, LINE_BREAK];
}

// Words that a line's end cuts off still belong to the line, so only boxes can be clipped away.
function isPartShown(element, style) {
  if (style.display === 'contents') return true;
  if (!element.checkVisibility() || (isBlank(element) && hidesForGood(element)) || isForScreenReaders(element, style)) return false;
  return style.display === 'inline' || !hasArea(boxOf(element)) || isUnclipped(element);
}

// The pieces of the text, each with its node and its style. A line break stands wherever a box begins or ends.
function textRunsOf(root, { forNumber }) {
  const runs = [];
  const add = element => {
    const style = styleOf(element);
    if (element !== root && !isPartShown(element, style)) return;
    if (element.localName === 'br' || (forNumber && isStruck(style))) return void runs.push(LINE_BREAK);
    if (is(element, CONTROLS)) return void runs.push(LINE_BREAK, { text: controlText(element) }, LINE_BREAK);
    if (is(element, 'script, style, noscript, iframe, video, audio, canvas, img, svg title, svg desc')) return;
    const edge = /^(inline|contents|ruby)/.test(style.display) ? [] : [LINE_BREAK];
    const generated = pseudo => generatedRuns(element, pseudo).map(run => (forNumber && run.style && isStruck(run.style) ? LINE_BREAK : run));
    const ownTextShows = !isInvisible(element) && hasInk(element, style) && !is(element, 'details:not([open])');
    runs.push(...edge, ...generated('::before'));
    for (const node of flatChildren(element)) {
      if (node instanceof Element) add(node);
      else if (node instanceof Text && ownTextShows) runs.push({ text: node.data.replace(/[\t\n\r ]+/g, ' '), node, element, style });
    }
    runs.push(...generated('::after'), ...edge);
  };
  add(root);
  return runs;
}

function seenText(root, { forNumber = false } = {}) {
  const lang = languageOf(root);
  const runs = textRunsOf(root, { forNumber }).map(run => (run.style ? { ...run, text: transformed(run.text, run.style, lang) } : run));
  const text = (forNumber ? joinedFigures(runs, root) : runs.map(run => run.text).join('')).replace(/ *\n[\n ]*/g, '\n').replace(/ +/g, ' ').trim();
  // A counter in front of words numbers them, as the marker of a list does.
  if (runs.some(({ counter }) => counter && (forNumber || !text || counter === '::after'))) {
    throw new Obstacle('unreadable', `matches ${describe(root)}, which shows a CSS counter, and the browser does not tell its value`);
  }
  return text;
}
