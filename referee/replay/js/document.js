// Copies the page's DOM for Playwright's trace viewer: with its styles and what its fields hold, and with nothing that could run.

const LARGEST_COPY = 3_000_000;
const DEEPEST_COPY = 200;
const NEVER_COPIED = /^(script|noscript|template|base|meta|link|object|embed|set|animate\w*)$/i;
const PLAIN_NAME = /^[a-z][\w:.-]*$/i;

// A sheet from another origin cannot be read.
function rulesOf(sheet) {
  try {
    return [...sheet.cssRules].map(rule => rule.styleSheet ? rulesOf(rule.styleSheet) : rule.cssText).join('\n').replaceAll('<', '\\3c ');
  } catch {
    return '';
  }
}

function copiedAttributes(element) {
  const attributes = {};
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    const value = Element.prototype.getAttribute.call(element, name);
    const runs = /^(on|srcdoc$)/i.test(name) || /^javascript:/i.test(value.replace(/[^!-~]/g, '')) || (name === 'src' && is(element, 'iframe, frame'));
    if (PLAIN_NAME.test(name) && !runs) attributes[name] = value;
  }
  if (is(element, 'input:is([type=password], [type=hidden])')) return { ...attributes, value: '' };
  if (is(element, 'input:not([type=file]), textarea')) attributes.__playwright_value_ = element.value;
  if (is(element, 'input:is([type=checkbox], [type=radio])')) attributes.__playwright_checked_ = `${element.checked}`;
  if (is(element, 'option')) attributes.__playwright_selected_ = `${element.selected}`;
  if (is(element, 'dialog[open]')) attributes.__playwright_dialog_open_ = is(element, ':modal') ? 'modal' : 'true';
  const scrolled = builtIn(element, 'scrollTop');
  if (scrolled) attributes.__playwright_scroll_top_ = `${scrolled}`;
  return attributes;
}

// Returns the nodes in the order of the document, each with its depth, in JSON.
function copyDocument() {
  const nodes = [];
  let size = 0;

  function add(node) {
    const encoded = JSON.stringify(node);
    if ((size += encoded.length) <= LARGEST_COPY) nodes.push(encoded);
  }

  function addStyle(sheet, depth) {
    add({ depth, name: 'STYLE', attributes: sheet.media.mediaText ? { media: sheet.media.mediaText } : {} });
    add({ depth: depth + 1, text: sheet.disabled ? '' : rulesOf(sheet) });
  }

  function copy(node, depth) {
    if (size > LARGEST_COPY || depth > DEEPEST_COPY) return;
    if (node instanceof Text) return add({ depth, text: node.data });
    if (!(node instanceof Element)) return;
    if (is(node, 'style, link')) return node.sheet && addStyle(node.sheet, depth);
    const name = builtIn(node, 'nodeName');
    if (NEVER_COPIED.test(name) || !PLAIN_NAME.test(name)) return;
    add({ depth, name, attributes: copiedAttributes(node) });
    const shadow = builtIn(node, 'shadowRoot');
    if (shadow) {
      add({ depth: depth + 1, name: 'template', attributes: { __playwright_shadow_root_: 'open' } });
      for (const child of shadow.childNodes) copy(child, depth + 2);
      for (const sheet of shadow.adoptedStyleSheets) addStyle(sheet, depth + 2);
    }
    for (const child of builtIn(node, 'childNodes')) copy(child, depth + 1);
    if (name === 'HEAD') for (const sheet of document.adoptedStyleSheets) addStyle(sheet, depth + 1);
  }

  copy(document.documentElement, 0);
  return `[${nodes}]`;
}
