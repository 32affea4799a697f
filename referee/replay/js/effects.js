// Tells whether anything follows a click. In doubt something does: a rule that cries wolf is worse than none.

const BUTTON_OR_LINK = 'button, a, summary, input:is([type=button], [type=submit], [type=reset], [type=image]), [role=button], [role=link], [role=tab], [role=menuitem]';
// How widget libraries name the styles of a control that has the focus or the pointer.
const FEEDBACK = /focus|hover|ripple|wave|touched/i;
const PRESSING = /(^|[-_])(active|pressed)$/i;
const CHOSEN_CLASS = /(^|[-_])(active|selected|current|checked)($|[-_])|[a-z](Active|Selected|Current)($|[-_A-Z])/;
const CHOSEN = '[aria-selected=true], [aria-pressed=true], [aria-checked=true], [aria-current]:not([aria-current=false]), '
  + '[data-state=active], [data-state=on], [data-state=checked], [data-selected], [data-active], [selected], [active]';
const LONGEST_TICKER = 200;

// `ambient` has the nodes that change by themselves. `click` is null until a click is aimed in this document.
const effects = { ambient: new WeakSet(), learning: false, click: null };

// Pagers and wizards switch a link off by a class, on it or on its item.
const looksDisabled = control => [control, flatParent(control)].some(item => [...item?.classList ?? []].some(name => /(^|[-_])disabled$/.test(name)));

function isCurrent(control) {
  const href = control.getAttribute('href');
  if (href && !/^(#|javascript:.*)$/.test(href) && control.href === location.href) return true;
  // The mark is often on an item of a list that holds the control alone.
  for (let item = control; item && item !== document.body; item = flatParent(item)) {
    if (item !== control && Element.prototype.querySelectorAll.call(item, BUTTON_OR_LINK).length > 1) return false;
    if (is(item, CHOSEN) || [...item.classList].some(name => CHOSEN_CLASS.test(name))) return true;
    if (item !== control && collapse(item.textContent) !== collapse(control.textContent)) return false;
  }
  return false;
}

function storedState() {
  try {
    return JSON.stringify([Object.entries(localStorage).sort(), Object.entries(sessionStorage).sort(), document.cookie]);
  } catch {
    return ''; // A sandboxed frame has no storage.
  }
}

// What can change with no change of the markup. Styles alone may open a menu.
function unmarkedState(elements) {
  const shows = element => Element.prototype.checkVisibility.call(element, { visibilityProperty: true, opacityProperty: true });
  const stateOfElement = element => (is(element, CONTROLS) ? `${shows(element)} ${element.checked} ${element.value}` : +shows(element));
  return [storedState(), getSelection().toString(), ...elements.map(stateOfElement)].join('\n');
}

function isOnlyFeedback({ type, target, attributeName, oldValue, addedNodes, removedNodes }, control) {
  if (type === 'characterData') return oldValue === target.data;
  const isRipple = node => node instanceof Element && !node.textContent && !!flatClosest(node, outer => FEEDBACK.test(outer.getAttribute('class') ?? '') && !is(outer, BUTTON_OR_LINK) && !holds(outer, control));
  if (type === 'childList') return isRipple(target) || [...addedNodes, ...removedNodes].every(isRipple);
  const isOfControl = holds(control, target);
  if (FEEDBACK.test(attributeName) || (isOfControl && PRESSING.test(attributeName) && attributeName.startsWith('data-')) || isRipple(target)) return true;
  const plain = value => (attributeName === 'class' ? (value ?? '').split(/\s+/).filter(name => name && !FEEDBACK.test(name)).sort().join(' ') : value);
  return plain(oldValue) === plain(target.getAttribute(attributeName));
}

const effectObserver = new MutationObserver(records => {
  const { click, ambient } = effects;
  for (const record of records) {
    const { target } = record;
    if (effects.learning) {
      // A part that is drawn anew as a whole would hide what the click changes in it.
      if (record.type === 'attributes' || (target.textContent.length <= LONGEST_TICKER && !target.querySelector?.(BUTTON_OR_LINK))) ambient.add(target);
    } else if (click && !click.effect) {
      const isByHandler = !!click.event?.eventPhase;
      click.effect = (isByHandler || !ambient.has(target)) && !isOnlyFeedback(record, click.control ?? click.element);
    }
  }
  if (click?.effect && !effects.learning) effectObserver.disconnect();
});

function observeChanges(elements) {
  for (const root of [document, ...elements.map(element => element.shadowRoot).filter(inner => inner instanceof ShadowRoot)]) {
    effectObserver.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
  }
}

function learnAmbientChanges() {
  Object.assign(effects, { ambient: new WeakSet(), learning: true });
  observeChanges(descendants(document));
}

// Begins to watch. `element` is about to be clicked, or is null in a frame other than that of the click.
function armEffects(element) {
  effectObserver.takeRecords();
  const elements = descendants(document);
  const control = element && flatClosest(element, outer => is(outer, BUTTON_OR_LINK));
  const name = control && nameInWords(control);
  effects.learning = false;
  effects.click = {
    element, control, elements, state: unmarkedState(elements), focused: focusedElement(), current: !!control && (isCurrent(control) || looksDisabled(control)),
    sight: control && sightOf(`nothing followed the click on ${name}`, name),
    // Another program takes such a link.
    effect: /^(?!https?:|javascript:)[a-z]+:/i.test(control?.getAttribute('href') ?? ''),
  };
  observeChanges(elements);
  dispatchEvent(new Event('referee-armed'));
}

for (const type of ['referee-effect', 'scroll', 'invalid', 'reset', 'toggle', 'copy', 'cut', 'beforeprint', 'volumechange', 'seeking', 'ratechange', 'message']) {
  addEventListener(type, () => effects.click && (effects.click.effect = true), true);
}
// A field that was typed in says so when it loses the focus, wherever the click goes.
addEventListener('change', event => {
  const [field] = event.composedPath();
  if (effects.click && !(event.isTrusted && field === effects.click.focused && takesText(field))) effects.click.effect = true;
}, true);
addEventListener('referee-request', () => effects.click && (effects.click.requested = true));
addEventListener('click', event => {
  if (!effects.click) return;
  effects.click.event ??= event;
  if (/^(file|color|date)$/.test(event.composedPath()[0].type)) effects.click.effect = true;
}, true);

function clickEffects() {
  const { click } = effects;
  if (!click) return { effect: true };
  const focused = focusedElement();
  const movedFocus = !!click.element && focused !== click.focused && !holds(focused, click.element) && !holds(click.element, focused);
  const effect = click.effect || movedFocus || unmarkedState(click.elements) !== click.state;
  blamed.delete('dead');
  return { clicked: !!click.element, control: click.sight, current: click.current, effect, requested: click.requested };
}

const CONTENT = `img, svg, video, canvas, iframe, embed, object, progress, ${CONTROLS}, ${BUTTON_OR_LINK}`;
const showsContent = element => seenText(element) !== '' || [element, ...descendants(element)].some(part => is(part, CONTENT) && isShown(part));

// A backdrop is empty too, but something lies on it.
function carriesContent(layer) {
  if (descendants(document).some(element => is(element, 'dialog[open], [role=dialog], [role=alertdialog], [role=menu], [role=listbox]') && isShown(element))) return true;
  const STRIDE = 40;
  const tops = new Set();
  for (let x = STRIDE / 2; x < innerWidth; x += STRIDE) {
    for (let y = STRIDE / 2; y < innerHeight; y += STRIDE) {
      const stack = document.elementsFromPoint(x, y);
      for (const above of stack.slice(0, Math.max(0, stack.indexOf(layer)))) tops.add(above);
    }
  }
  return [...tops].some(showsContent);
}

function emptyLayerOver(element) {
  const control = flatClosest(element, outer => is(outer, BUTTON_OR_LINK));
  const points = middles(element);
  if (!control || isDisabled(control) || styleOf(element).pointerEvents === 'none' || !points.length || points.some(point => reaches(point, element))) return [];
  const layer = elementAt(points[0]).hit;
  if (!layer || holds(layer, element) || closest(element, '[inert]') || showsContent(layer) || carriesContent(layer)) return [];
  // A blank part of a banner is no layer of its own.
  const around = flatClosest(layer, outer => holds(flatParent(outer), element));
  if (showsContent(around)) return [];
  blamed.set('dead', [control]);
  const name = nameInWords(control);
  return [sightOf(`an empty layer, ${describe(layer)}, takes the click on ${name}`, name)];
}

const effectCommands = {
  learnAmbientChanges,
  armEffects: () => armEffects(null),
  clickEffects,
  blameClicked: () => void blamed.set('dead', [effects.click.control]),
  emptyLayerOver: parts => emptyLayerOver(only(parts, showsToPointer)),
};
