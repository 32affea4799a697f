// Finds values that a program has spoilt on their way to the page. Writing about such values is no fault.

const LOST_VALUE = /(?<![A-Za-z_])NaN(?![a-z]{3}|[a-z][A-Z]|s\b)|(?<![\p{L}_/.-])(?:undefined|null)+(?![\p{L}_/(-]|\.\p{L})|Invalid Date|\[object [A-Z]\w+\]/gu;
const UNFILLED = /\{\{\s*[\p{L}$_][^{}]{0,60}\}\}|[$%]\{[\p{L}_][\p{L}\d_.]*\}|<%=.{1,60}?%>/gu;
// UTF-8 that was read as Latin-1 or Windows-1252. A Portuguese word in capitals may end in Ã before a space or a quote.
const MOJIBAKE = /(?<!\p{Lu})Ã[\u00a0»®…]|Ã[\u0080-\u009f¡-\u00ad¯-º¼-¿‰œŸ–„‡]|Â[£¥§©«®°±²³·»½¿¡]|â€[\u0080-¿™œ“”˜ž]|â‚¬|ï¿½|ðŸ|\ufffd/gu;
const NOISY_NUMBER = /\d[.,](?=\d{12})\d{0,4}(?:0{7,}|9{7,})\d{0,2}[1-9](?!\d)/g;
const MAY_BE_GARBLED = /NaN|undefined|null|Invalid Date|\[object |\{\{|[$%]\{|<%=|[ÃÂð\ufffd]|â[€‚]|ï¿|\d{12}/;

const SOURCE_CODE = 'code, pre, kbd, samp, var, tt, textarea, script, style, noscript, [role=code], [class*=CodeMirror], .cm-editor, .monaco-editor, .ace_editor';
const SHOP_TALK = new RegExp(String.raw`\b(javascript|typescript|java|python|sql|json|api|variables?|functions?|operators?|pointers?|types?|strings?|`
  + String.raw`returns?|defaults?|means|behaviou?r|hypothesis|void|placeholders?|templates?|insert|syntax|versus|vs|why|what|how|understanding|`
  + String.raw`isnan|fix(es|ed)?|handl(e|es|ing)|checks?|checking|values|allow|nullable)\b|\b(is|not|or|and|a|the|use) (NaN|null|undefined|\{\{)(?! ?[.!]?$)|(NaN|null|undefined) (is|and|or)\b`, 'i');
const LONGEST_VALUE_LINE = 12;

const isMoney = (before, after) => CURRENCY.test(before.replace(/[\d.,\s-]+$/, '').slice(-4)) || CURRENCY.test(after.trimStart().slice(0, 4));

// Says whether a match in a line of text stands there as a value.
function isValue(line, { 0: word, index }) {
  const [before, after] = [line.slice(0, index), line.slice(index + word.length)];
  if (/["'“‘`«„]$/.test(before) && /^["'”’`»“]/.test(after)) return false;
  if (/\p{Sc} ?$/u.test(before) || /^(?: ?\p{Sc}|%)/u.test(after)) return true;
  // “null” is the German for zero.
  if (word === 'null' && /^(de|no|nb|nn|et)\b/.test(document.documentElement.lang) && line !== word) return false;
  return line.split(' ').length <= LONGEST_VALUE_LINE && !SHOP_TALK.test(line);
}

function garbleIn(line, part) {
  const ofPart = pattern => [...line.matchAll(pattern)].filter(([word]) => part.includes(word.replace('\u00a0', '')));
  const noise = ofPart(NOISY_NUMBER).find(({ 0: word, index }) => isMoney(line.slice(0, index), line.slice(index + word.length)));
  const lost = [...ofPart(LOST_VALUE), ...ofPart(UNFILLED)];
  return (noise ?? ofPart(MOJIBAKE)[0] ?? lost.find(match => isValue(line, match)))?.[0];
}

// The line that a text is part of.
function lineAround(node) {
  const block = flatClosest(node.parentElement, element => !/^(inline|contents)/.test(styleOf(element).display)) ?? node.parentElement;
  const runs = textRunsOf(block, {});
  const at = runs.findIndex(run => run.node === node);
  if (at < 0) return '';
  const end = runs.indexOf(LINE_BREAK, at);
  const line = runs.slice(runs.lastIndexOf(LINE_BREAK, at) + 1, end < 0 ? undefined : end);
  return line.map(run => run.text).join('').replace(/ +/g, ' ').trim();
}

// Each text that may be garbled, with the element that shows it.
function* suspectTexts() {
  const elements = descendants(document);
  for (const root of [document, ...elements.map(element => element.shadowRoot).filter(inner => inner instanceof ShadowRoot)]) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const element = node.parentElement;
      if (element && MAY_BE_GARBLED.test(node.data) && !closest(element, 'select, script, style') && !element.isContentEditable && isShown(element)) {
        yield { element, part: node.data, line: lineAround(node) };
      }
    }
  }
  for (const element of elements.filter(candidate => candidate instanceof HTMLInputElement || candidate instanceof HTMLSelectElement)) {
    const part = controlText(element);
    if (MAY_BE_GARBLED.test(part) && isShown(element)) yield { element, part, line: part };
  }
}

// `entered` has the texts that the steps gave the page. `counts` may leave out further ones.
function garbledTexts(entered, counts = () => true) {
  const found = new Map();
  const wasEntered = word => entered.some(text => text.includes(word) || text.includes(encodeURIComponent(word.toWellFormed())));
  for (const { element, part, line } of suspectTexts()) {
    const word = flatClosest(element, outer => is(outer, SOURCE_CODE)) ? '' : garbleIn(line, part);
    if (!word || wasEntered(word)) continue;
    const start = Math.max(0, line.indexOf(word) - 40);
    const shown = `${start ? '…' : ''}${line.slice(start)}`;
    const sight = sightOf(`the page shows ${inQuotes(shown)}`, shown.slice(0, 80));
    if (counts(element, sight.text)) found.set(element, sight);
    if (found.size === MOST_SIGHTS) break;
  }
  blamed.set('garbled', [...found.keys()]);
  return [...new Map([...found.values()].map(sight => [sight.text, sight])).values()];
}
