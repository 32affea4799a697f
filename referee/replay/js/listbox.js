// Options that a listbox does not simply show: rows that are drawn apart from it, and rows that exist only while in view.

const labelsOfOption = option => [collapse(seenText(option)), accessibleName(option), collapse(markupText(option))];
const valueOfOption = option => option.getAttribute('data-value') ?? option.getAttribute('value');

function isStandIn(listbox) {
  const unseen = !isVisible(listbox) || isForScreenReaders(listbox, getComputedStyle(listbox)) || getComputedStyle(listbox).opacity === '0';
  const opens = control => ['aria-controls', 'aria-owns'].some(link => referredBy(control, link).includes(listbox));
  return unseen && [...listbox.getRootNode().querySelectorAll('[aria-expanded=true]')].some(opens);
}

// An open listbox that nobody can see is there for screen readers, and people choose among the rows drawn beside it.
function rowsBeside(listbox) {
  for (let inner = listbox; inner.parentElement && inner.parentElement !== document.body; inner = inner.parentElement) {
    const holdsControl = element => is(element, '[aria-expanded]') || !!element.querySelector('[role=combobox]');
    const beside = [...builtIn(inner.parentElement, 'children')].filter(other => other !== inner && isVisible(other) && !holdsControl(other));
    const rows = rowsIn(beside.flatMap(element => [element, ...descendants(element)]).filter(isVisible));
    if (rows.length || holdsControl(inner.parentElement)) return rows;
  }
  return [];
}

// Rows are known by their ARIA state, else by the cursor that they set, else by having words. That leaves out headings where it can.
function rowsIn(elements) {
  const cursorOf = element => getComputedStyle(element).cursor;
  const tests = [
    element => is(element, '[role=option], [aria-selected]'),
    element => ['pointer', 'not-allowed'].includes(cursorOf(element)) && cursorOf(flatParent(element)) !== cursorOf(element) && markupText(element).trim(),
    element => [...builtIn(element, 'childNodes')].some(node => node instanceof Text && node.data.trim()),
  ];
  return tests.map(test => elements.filter(test)).find(rows => rows.length) ?? [];
}

// The options that are drawn at this moment.
function drawnOptions(control) {
  textCache.clear();
  const standIns = [...new Set(listboxesOf(control))].filter(isStandIn);
  const rows = standIns.flatMap(rowsBeside);
  const real = openOptions(control).filter(option => !standIns.some(listbox => listbox.contains(option)));
  return [...real, ...rows].length ? [...real, ...rows] : openOptions(control);
}

function scrollerOf(option) {
  const scrolls = box => box.scrollHeight > box.clientHeight + option.offsetHeight / 2 && /auto|scroll|hidden/.test(getComputedStyle(box).overflowY);
  const scroller = flatClosest(flatParent(option), box => is(box, 'body') || scrolls(box));
  return scroller && !is(scroller, 'body') ? scroller : null;
}

// Scrolls, and waits a moment for the list to draw the rows that have come into view.
async function scrollList(control, scroller, top) {
  scroller.scrollTo({ top, behavior: 'instant' });
  const until = performance.now() + 300;
  const filled = () => {
    const view = scroller.getBoundingClientRect();
    const rows = drawnOptions(control).map(option => option.getBoundingClientRect());
    return rows.length && rows[0].top <= view.top + 1.5 * rows[0].height && rows.at(-1).bottom >= view.bottom - 1.5 * rows.at(-1).height;
  };
  do await nextFrame(); while (!filled() && performance.now() < until);
}

// The list that is being looked through, from its top.
let listSearch = null;

// Looks through a list for a second at most. Says whether there is more to do: the option has come into view, or rows are left.
async function searchList(control, wanted, { again }) {
  const isWanted = option => labelsOfOption(option).includes(collapse(wanted)) || valueOfOption(option) === wanted;
  const options = drawnOptions(control);
  const scroller = !options.some(isWanted) && scrollerOf(options[0]);
  if (!scroller) return false;
  if (!again || listSearch !== scroller) {
    listSearch = scroller;
    await scrollList(control, scroller, 0);
  }
  for (const until = performance.now() + 1000; performance.now() < until;) {
    const rows = drawnOptions(control);
    if (!rows.length || rows.some(isWanted)) return true;
    const from = scroller.scrollTop;
    if (from + scroller.clientHeight >= scroller.scrollHeight - 1) return false;
    const drawnAhead = rows.at(-1).getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    await scrollList(control, scroller, from + Math.max(drawnAhead, scroller.clientHeight / 2));
    if (scroller.scrollTop <= from) return false;
  }
  return true;
}
