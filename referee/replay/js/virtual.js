// Reads the whole of a virtual list, which keeps in the document only the rows near its window.

const MOST_WINDOWS = 60;
const LONGEST_SCROLL = 1.5;
const ROWS_WAIT_MS = 1500;

const hasContent = element => /\S/.test(element.textContent) || is(element, 'img, :has(img, input, canvas)') || !!element.shadowRoot;

const sticksAlong = (element, axis) => styleOf(element).position === 'sticky' && [axis.start, axis.end].some(side => styleOf(element)[side] !== 'auto');

// The stretch that a list takes up, and the part of it that its rows fill.
function fillOf({ list, scroller, axis }) {
  const rows = childElementsOf(list).filter(row => hasArea(boxOf(row)) && hasContent(row) && !sticksAlong(row, axis));
  const origin = portOf(scroller)[axis.start] - scroller[axis.offset];
  const room = list === scroller ? { [axis.start]: origin, [axis.end]: origin + scroller[axis.extent] } : boxOf(list);
  const filled = rows.length ? unionOf(rows.map(boxOf)) : { [axis.start]: Infinity, [axis.end]: -Infinity };
  return { start: room[axis.start], end: room[axis.end], firstRow: filled[axis.start], lastRow: filled[axis.end] };
}

function fillsItsWindow(virtual) {
  const [{ start, end, firstRow, lastRow }, port, { axis, slack }] = [fillOf(virtual), portOf(virtual.scroller), virtual];
  const [from, to] = [Math.max(start, port[axis.start]), Math.min(end, port[axis.end])];
  return from >= to || (firstRow - from < slack && to - lastRow < slack);
}

// A script makes room for the rows that it leaves out: by the list's size or padding, or with an empty spacer.
function hasRoomMadeByScript({ list, scroller, axis }) {
  const sets = (element, names) => names.some(name => /px|var\(/.test(element?.style?.getPropertyValue(name) ?? ''));
  const sizes = [axis.size, `min-${axis.size}`, `padding-${axis.start}`, `padding-${axis.end}`, 'flex-basis'];
  const isSpacer = child => (sets(child, sizes) || sets(child.firstElementChild, sizes)) && !hasContent(child);
  return (list !== scroller && sets(list, sizes)) || childElementsOf(list).some(isSpacer);
}

// The list around a match that has room for more rows than it holds, if there is one.
function virtualListAround(match, axis) {
  const [scroller] = scrollersOf(match, axis);
  let row = null;
  for (let inner = match, list = flatParent(match); scroller && inner !== scroller && list && list !== document.body; inner = list, list = flatParent(list)) {
    if (sticksAlong(inner, axis)) return null;
    const isAlike = other => other?.localName === inner.localName && overlapOf(boxOf(other), boxOf(inner), axis) < 2;
    if (list.childElementCount > 2 && [inner.previousElementSibling, inner.nextElementSibling, list.firstElementChild, list.lastElementChild].some(isAlike)) row ??= inner;
    const virtual = { list, scroller, axis, slack: Math.max(8, boxOf(row ?? inner)[axis.size] * 0.8) };
    if (!row || (list !== scroller && boxOf(list)[axis.size] <= portOf(scroller)[axis.size]) || !hasRoomMadeByScript(virtual)) continue;
    const { start, end, firstRow, lastRow } = fillOf(virtual);
    if (Math.max(firstRow - start, end - lastRow) >= virtual.slack && fillsItsWindow(virtual)) return virtual;
  }
  return null;
}

// The virtual list that may hold further matches. A selector that counts places asks for the rows that are there.
function virtualListOf(matches, parts) {
  if (!matches.length || parts.some(part => part.engine === 'nth' || /:(nth|first|last)-/.test(part.source ?? ''))) return null;
  const samples = [...new Set([matches[0], matches[matches.length >> 1], matches.at(-1)])];
  const spreads = axis => samples.some(other => overlapOf(boxOf(other), boxOf(matches[0]), axis) < 2);
  const axes = matches.length === 1 ? [DOWN] : [DOWN, ACROSS].filter(spreads);
  const lists = axes.flatMap(axis => samples.map(match => virtualListAround(match, axis))).filter(Boolean);
  if (lists.some(({ scroller, axis }) => scroller !== lists[0].scroller || axis !== lists[0].axis)) {
    throw new Obstacle('unreadable', 'lies in rows and columns, or in several lists, that are drawn only as they are scrolled to; narrow the selector to one column');
  }
  return lists[0] ?? null;
}

// Where a match lies in all that scrolls, or null if it does not scroll with the rows.
function placeIn({ scroller, axis }, match) {
  if (!scrollersOf(match, axis).includes(scroller) || flatClosest(match, outer => outer === scroller || sticksAlong(outer, axis)) !== scroller) return null;
  const [box, port, cross] = [boxOf(match), portOf(scroller), otherAxis(axis)];
  return { along: Math.round(box[axis.start] - port[axis.start] + scroller[axis.offset]), across: Math.round(box[cross.start] - port[cross.start]) };
}

// Rounding may move a row by a pixel from one window to the next.
const keyIn = (rows, { along, across }) => [0, -1, 1].map(off => `${along + off} ${across}`).find(key => rows.has(key)) ?? `${along} ${across}`;

// Waits until the rows fill the window and have come to rest, and says whether they did.
async function rowsHaveCome(virtual, changes) {
  const isMoving = () => virtual.list.getAnimations({ subtree: true })
    .some(animation => animation.playState === 'running' && animation.effect.getComputedTiming().endTime < ROWS_WAIT_MS);
  for (let since = performance.now(), frames = 0, calm = 0; performance.now() - since < ROWS_WAIT_MS || frames < 10; frames++) {
    const before = changes.count;
    await frameDrawn();
    calm = changes.count === before && fillsItsWindow(virtual) && !isMoving() ? calm + 1 : 0;
    if (calm === 2) return true;
  }
  return false;
}

// Scrolls from the list's start to its end. It returns the items by their places, or null if no row came or went.
async function gatherRows(virtual, { find, read }, scroll, changes) {
  const { scroller, axis } = virtual;
  const [rows, extent] = [new Map(), scroller[axis.extent]];
  const refuse = reason => new Obstacle('unreadable', `lies in a list that draws its rows only as they are scrolled to, and ${reason}`);
  let distance = fillOf(virtual).start - portOf(scroller)[axis.start];
  for (let windows = 1; ; windows++) {
    const offset = scroller[axis.offset];
    scroll(scroller, axis, distance);
    const haveCome = await rowsHaveCome(virtual, changes);
    if (!haveCome && !changes.rows) return null;
    if (!haveCome) throw refuse('some of them did not come');
    if (Math.abs(scroller[axis.extent] - extent) > 2) throw refuse('its length changes on the way');
    for (const match of find()) {
      const place = placeIn(virtual, match);
      if (place) rows.set(keyIn(rows, place), read(match));
    }
    const { start, end, firstRow, lastRow } = fillOf(virtual);
    if (end - lastRow < virtual.slack) return rows;
    if (windows > 1 && scroller[axis.offset] === offset) throw refuse('it does not scroll to its end');
    if (windows === 2 && (end - start) / Math.max(distance, (lastRow - firstRow) / 2) > MOST_WINDOWS) throw refuse('it is too long to read; filter it first');
    // Some lists take a longer scroll for a jump, and then only estimate where its rows belong.
    distance = Math.min(lastRow - portOf(scroller)[axis.start] - virtual.slack, LONGEST_SCROLL * portOf(scroller)[axis.size]);
  }
}

async function learnAllRows(name, virtual, reader) {
  const changes = { count: 0, rows: false };
  const observer = new MutationObserver(records => {
    changes.count++;
    changes.rows ||= records.some(({ type }) => type !== 'attributes');
  });
  observer.observe(virtual.list, { subtree: true, childList: true, characterData: true, attributeFilter: ['style'] });
  const rows = await whileScrolling(scroll => gatherRows(virtual, reader, scroll, changes)).finally(() => observer.disconnect());
  learnt.set(name, { scroller: virtual.scroller, extent: virtual.scroller[virtual.axis.extent], rows });
}

// All the matches as {element, item}, where a row that is not drawn has no element. It returns null if the list has
// yet to be scrolled through, or has changed since.
function wholeList(name, virtual, drawn) {
  const { scroller, extent, rows } = learnt.get(name) ?? {};
  if (scroller !== virtual.scroller || extent !== scroller[virtual.axis.extent]) return null;
  if (!rows) return drawn;
  const all = new Map([...rows].map(([key, item]) => [key, { item }]));
  const [before, after] = [[], []];
  let pinned = before;
  for (const match of drawn) {
    const place = placeIn(virtual, match.element);
    if (!place) {
      pinned.push(match);
      continue;
    }
    if (JSON.stringify(rows.get(keyIn(rows, place))) !== JSON.stringify(match.item)) return null;
    all.set(keyIn(rows, place), match);
    pinned = after;
  }
  return [...before, ...all.values(), ...after];
}
