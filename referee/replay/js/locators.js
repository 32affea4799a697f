// Finds what a Playwright locator finds, hidden elements too, and in Playwright's order.

// All of the light DOM comes before any shadow root.
function lightFirst(root) {
  const light = [...root.querySelectorAll('*')];
  const shadowRoots = [root, ...light].map(node => node.shadowRoot).filter(shadowRoot => shadowRoot instanceof ShadowRoot);
  return light.concat(shadowRoots.flatMap(lightFirst));
}

function inDocumentOrder(elements) {
  const wanted = new Set(elements);
  return wanted.size < 2 ? [...wanted] : descendants(document).filter(element => wanted.has(element));
}

function fitsRole(element, { states = [], text, description, includeHidden }) {
  const how = includeHidden ? { hiddenToo: true } : {};
  return states.every(({ name, value }) => stateOf(element, name) === value)
    && (!text || fits(text, accessibleName(element, how)))
    && (!description || fits(description, accessibleDescription(element, how)));
}

// The first kind of label that an element has hides the others.
function labelTexts(element) {
  const referred = referredBy(element, 'aria-labelledby');
  if (referred.length) return referred.map(markupText);
  if (element.getAttribute('aria-label')?.trim()) return [element.getAttribute('aria-label')];
  return [...builtIn(element, 'labels') ?? []].map(markupText);
}

function showsWords(element, pattern) {
  if (closest(element, 'head, script, style, noscript')) return false;
  if (!pattern.ownText) return isSmallestWith(element, pattern);
  const own = is(element, 'input') ? [element] : [...builtIn(element, 'childNodes')].filter(node => node instanceof Text);
  return own.some(node => hasText(node, pattern));
}

// Returns what one part finds from one element, or from the document.
function locateFrom(scope, part) {
  const self = scope === document ? [] : [scope];
  switch (part.engine) {
    case 'css': return withScope(scope, part.css);
    case 'xpath': return byXPath(scope, part.source);
    case 'text': return [...self, ...lightFirst(scope)].filter(element => showsWords(element, part.text));
    case 'label': return lightFirst(scope).filter(element => labelTexts(element).some(label => fitsText(part.text, label)));
    case 'attribute': return lightFirst(scope).filter(element => part.attributes.some(name => element.hasAttribute(name) && fits(part.text, element.getAttribute(name))));
    case 'role': return lightFirst(scope).filter(element => roleOf(element) === part.role && (part.includeHidden || !isOutOfAria(element)) && fitsRole(element, part));
    case 'has-text': return self.filter(element => hasText(element, part.text));
    case 'has-not-text': return self.filter(element => !hasText(element, part.text));
    case 'has': return self.filter(element => locate(element, part.inner).length > 0);
    case 'has-not': return self.filter(element => locate(element, part.inner).length === 0);
    case 'visible': return self.filter(isVisible);
    case 'hidden': return self.filter(element => !isVisible(element));
    default: return locate(scope, part.inner);
  }
}

// :scope alone names the element that the search starts from.
function withScope(scope, list) {
  const isScope = list.some(complex => scope !== document && complex.length === 1 && matchesComplex(scope, complex, 0, scope));
  return [...(isScope ? [scope] : []), ...byCSS(scope, list, list.length > 1 ? descendants : lightFirst)];
}

// Applies a part to the matches so far. And and or start again from the root.
function narrowed(matches, part, root) {
  switch (part.engine) {
    case 'nth': return [matches.at(part.nth)].filter(Boolean);
    case 'and': return locate(root, part.inner).filter(element => matches.includes(element));
    case 'or': return inDocumentOrder([...matches, ...locate(root, part.inner)]);
    default: return [...new Set(matches.flatMap(scope => locateFrom(scope, part)))];
  }
}

const locate = (root, parts) => parts.reduce((matches, part) => narrowed(matches, part, root), [root]);

// Takes one part of the selector that a command was given, which alone may lead into a frame.
function followLocator(matches, part, index) {
  if (part.engine !== 'frame') return unlessInvalid(() => narrowed(matches, part, document));
  if (!matches.length) return [];
  if (matches.length > 1) throw new Obstacle('ambiguous', `leads into ${matches.length} frames; add first() to pick one`);
  if (!isFrame(matches[0])) throw new Obstacle('invalid', `leads into ${describe(matches[0])}, which is no frame`);
  throw new FrameCrossing(matches[0], index + 1);
}
