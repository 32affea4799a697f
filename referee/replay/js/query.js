// Finds the matches of a parsed selector, through open shadow roots.

// Why a step or an observation cannot be done, in words for the verdict.
class Obstacle {
  constructor(cause, message) {
    Object.assign(this, { cause, message });
  }
}

// A selector leads into an iframe: the rest of it is for that frame to answer.
class FrameCrossing {
  constructor(iframe, rest) {
    Object.assign(this, { iframe, rest });
  }
}

function descendants(root, found = []) {
  if (root.shadowRoot) descendants(root.shadowRoot, found);
  for (const element of root.querySelectorAll('*')) {
    found.push(element);
    if (element.shadowRoot instanceof ShadowRoot) descendants(element.shadowRoot, found);
  }
  return found;
}

function fits(pattern, text) {
  if (pattern.comparison === 'regexp') return new RegExp(pattern.text, (pattern.ignoreCase ? 'i' : '') + (pattern.flags ?? '')).test(text);
  const [have, want] = [text, pattern.raw ? pattern.text : collapse(pattern.text)].map(words => (pattern.ignoreCase ? words.toLowerCase() : words));
  switch (pattern.comparison) {
    case '*=': return have.includes(want);
    case '^=': return have.startsWith(want);
    case '$=': return have.endsWith(want);
    default: return have === want;
  }
}

// Text

let textCache = new Map();

// The text in the markup, as selectors see it.
function markupText(node) {
  if (node instanceof Text) return node.data;
  if (node instanceof Element) {
    if (is(node, 'head, script, style, noscript, template')) return '';
    if (is(node, 'input:is([type=button], [type=submit], [type=reset])')) return node.value;
  } else if (!(node instanceof ShadowRoot)) return '';
  if (!textCache.has(node)) textCache.set(node, [...builtIn(node, 'childNodes'), node.shadowRoot].map(markupText).join(''));
  return textCache.get(node);
}

const fitsText = (pattern, text) => fits(pattern, pattern.raw ? text : collapse(text));

const hasText = (element, pattern) => fitsText(pattern, markupText(element));

function isSmallestWith(element, pattern) {
  const children = [...builtIn(element, 'children'), ...element.shadowRoot?.children ?? []];
  return hasText(element, pattern) && !children.some(child => hasText(child, pattern));
}

function byText(candidates, pattern) {
  const whole = candidates.filter(element => isSmallestWith(element, pattern));
  if (whole.length || pattern.comparison !== '=') return whole;
  // As in Playwright, text="Cart" also finds <a>Cart <b>3</b></a>.
  return candidates.filter(element => markupText(element)
    && [...builtIn(element, 'childNodes')].some(node => node instanceof Text && fits(pattern, collapse(node.data))));
}

function labelsOf(element) {
  // A web component's label gets its words through a slot, and a label around a select holds its options too.
  const wording = node => {
    if (node === element) return '';
    return node instanceof Element && !is(node, 'script, style') ? [...flatChildren(node)].map(wording).join('') : markupText(node);
  };
  const referred = referredBy(element, 'aria-labelledby').map(wording);
  return [referred.join(' '), ...referred, element.getAttribute('aria-label') ?? '', ...[...builtIn(element, 'labels') ?? []].map(wording)]
    .map(collapse).filter(Boolean);
}

// CSS

function matchesPseudo(element, { name, text, css }, scope) {
  switch (name) {
    case 'visible': return isVisible(element);
    case 'scope': return element === scope;
    case 'has-text': return hasText(element, text);
    case 'has': return byCSS(element, css).length > 0;
    case 'not': return !css.some(complex => matchesComplex(element, complex, complex.length - 1, document));
    case 'is': case 'where': return css.some(complex => matchesComplex(element, complex, complex.length - 1, document));
    default: return isSmallestWith(element, text);
  }
}

// Matches from the right, as browsers do. Every compound must lie within the scope.
function matchesComplex(element, complex, index, scope) {
  if (index < 0) return element === scope;
  const { native, pseudos = [], combinator } = complex[index];
  if (element === scope && !pseudos.some(pseudo => pseudo.name === 'scope')) return false;
  if ((native && !is(element, native)) || !pseudos.every(pseudo => matchesPseudo(element, pseudo, scope))) return false;
  if (index === 0 && !combinator) return true;
  const sideways = combinator === '+' || combinator === '~';
  const before = node => (sideways ? node.previousElementSibling : node !== scope && parentAcrossRoots(node));
  for (let other = before(element); other; other = before(other)) {
    if (matchesComplex(other, complex, index - 1, scope)) return true;
    if (combinator === '>' || combinator === '+') break;
  }
  return false;
}

function byCSS(scope, list, within = descendants) {
  const reachesSiblings = list.some(complex => /[+~]/.test(complex[0].combinator ?? ''));
  const candidates = within((reachesSiblings && builtIn(scope, 'parentNode')) || scope);
  return candidates.filter(element => list.some(complex => matchesComplex(element, complex, complex.length - 1, scope)));
}

function byXPath(scope, path) {
  const relative = scope !== document && path.startsWith('/') ? `.${path}` : path;
  const found = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i)).filter(node => node instanceof Element);
}

// Chains

function search(scope, part) {
  switch (part.engine) {
    case 'css': return byCSS(scope, part.css);
    case 'xpath': return byXPath(scope, part.source);
    case 'text': return byText(scope === document ? descendants(scope) : [scope, ...descendants(scope)], part.text);
    case 'label': return descendants(scope).filter(element => labelsOf(element).some(label => fits(part.text, label)));
    default: return descendants(scope).filter(element => roleOf(element) === part.role
      && (part.includeHidden || !isHiddenFromAria(element)) && fitsRole(element, part));
  }
}

function unlessInvalid(find) {
  try {
    return find();
  } catch (error) {
    throw new Obstacle('invalid', `is not valid: ${error.message.replace(/^Failed to execute .*?: /, '')}`);
  }
}

const isFrame = element => element.localName === 'iframe' || element.localName === 'frame';

let lastMatches = [];

// Returns the matches that are `shown`, and how many others there were.
function query(parts, shown = isVisible) {
  guardAgainstForms();
  textCache = new Map();
  let matches = [document];
  let hidden = 0;
  const keepShown = () => {
    const all = matches.length;
    matches = matches.filter(shown);
    if (all) hidden = all - matches.length;
  };
  parts.forEach((part, index) => {
    if (part.playwright) return void (matches = followLocator(matches, part, index));
    if (part.engine === 'nth' || part.engine === 'visible') {
      keepShown();
      if (part.engine === 'nth') matches = [matches.at(part.nth)].filter(Boolean);
      return;
    }
    if (index > 0 && matches.length && matches.every(isFrame)) {
      keepShown();
      if (matches.length > 1) throw new Obstacle('ambiguous', `leads into ${matches.length} frames; add >> nth=0 to pick one`);
      if (matches.length) throw new FrameCrossing(matches[0], index);
    }
    matches = unlessInvalid(() => [...new Set(matches.flatMap(scope => search(scope, part)))]);
  });
  keepShown();
  lastMatches = matches;
  return { matches, hidden };
}

// Returns the matches, of which there must be some.
function some(parts, shown) {
  const { matches, hidden } = query(parts, shown);
  if (!matches.length) throw new Obstacle('missing', hidden ? `, except ${hidden} that ${hidden > 1 ? 'are' : 'is'} hidden` : '');
  return matches;
}

// Returns the one match. The referee never picks among several.
function only(parts, shown) {
  const matches = some(parts, shown);
  if (matches.length === 1) return matches[0];
  const examples = matches.slice(0, 3).map(describe).join(', ') + (matches.length > 3 ? ', …' : '');
  throw new Obstacle('ambiguous', `has ${matches.length} matches, and needs exactly one: ${examples}`);
}

const anyElement = () => true;
