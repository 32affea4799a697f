// The ways of reading. models/observation.go says how many matches each needs, and observe.go makes values of the items.

// A restyled box is hidden behind its label, which is what a person sees of it.
const isTickable = element => isVisible(element)
  || (is(element, 'input:is([type=checkbox], [type=radio])') && [...element.labels].some(isVisible));

function isTicked(element) {
  const state = checkedState(element);
  if (state === 'mixed') throw new Obstacle('unreadable', `matches ${describe(element)}, which is partly checked`);
  return state === 'true';
}

function pageBoxOf(element) {
  const box = shownBoxOf(element);
  let [x, y, view] = [box.x, box.y, window];
  for (; view !== view.parent; view = view.parent) {
    const iframe = view.frameElement;
    if (!iframe) throw new Obstacle('unreadable', 'lies in a frame of another origin, whose place on the page is not known there');
    const [outer, style] = [iframe.getBoundingClientRect(), view.parent.getComputedStyle(iframe)];
    x += outer.x + iframe.clientLeft + parseFloat(style.paddingLeft);
    y += outer.y + iframe.clientTop + parseFloat(style.paddingTop);
  }
  // The browser lays out in 64ths of a pixel. What is finer is noise.
  const laidOut = length => Math.round(length * 64) / 64 + 0;
  return { x: laidOut(x + view.scrollX), y: laidOut(y + view.scrollY), width: laidOut(box.width), height: laidOut(box.height) };
}

const isShownUnstruck = element => isShown(element) && !isStruckThrough(element);

const textItem = element => ({ text: collapse(seenText(element)) });

const numberItem = element => ({ text: seenText(element, { forNumber: true }) });

// `keeps` says which matches count, and `item` reads one. `byLanguage` items are understood by their element's language.
// A `whole` reading is wrong unless it has every match of a list. `context` adds what Go needs to understand the items.
const READINGS = {
  text: { keeps: isShown, item: textItem },
  texts: { keeps: isShown, item: textItem, whole: true },
  number: { keeps: isShownUnstruck, item: numberItem, byLanguage: true },
  numbers: { keeps: isShownUnstruck, item: numberItem, byLanguage: true, whole: true },
  dates: { keeps: isShownUnstruck, item: numberItem, byLanguage: true, whole: true, context: calendarsFor },
  count: { keeps: isShown, whole: true },
  visible: { keeps: isShown },
  appeared: { keeps: isShown },
  value: { keeps: isReadable, item: element => ({ text: valueOf(element), password: controlOf(element).type === 'password' }) },
  enabled: { keeps: isTickable, item: element => ({ truth: !isDisabled(controlOf(element)) }) },
  checked: { keeps: isTickable, item: element => ({ truth: isTicked(element) }) },
  box: { keeps: isShown, item: element => ({ box: pageBoxOf(element) }) },
};

// The test for the matches that an observation counts. An attribute is not struck out with the text.
const keptBy = ({ as, attribute }) => (attribute ? isShown : READINGS[as].keeps);

// Reads one match into {text, lang}, {truth} or {box}. A reading that only counts gets an empty item.
function itemOf(element, { as, attribute }) {
  if (attribute && !element.hasAttribute(attribute)) throw new Obstacle('unreadable', `matches ${describe(element)}, which has no attribute ${attribute}`);
  const item = attribute ? { text: element.getAttribute(attribute) } : READINGS[as].item?.(element);
  return { ...item, text: item?.text?.toWellFormed(), lang: READINGS[as].byLanguage ? languageOf(element) : undefined };
}
