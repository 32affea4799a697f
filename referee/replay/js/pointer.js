// Finds where a pointer can reach an element, and sees to it that a click lands on no other.

const nextFrame = () => new Promise(resolve => requestAnimationFrame(resolve));

async function requireStill(element) {
  await nextFrame();
  const before = element.getBoundingClientRect();
  await nextFrame();
  const after = element.getBoundingClientRect();
  if (['x', 'y', 'width', 'height'].some(side => before[side] !== after[side])) throw new Obstacle('unusable', 'keeps moving');
}

function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    // Slotted text is hit as its host, though it is drawn inside the shadow root.
    if (!hit.shadowRoot.contains(inner) && !inner.assignedSlot) break;
    hit = inner;
  }
  const inside = hit?.shadowRoot?.elementsFromPoint(x, y).find(element => hit.shadowRoot.contains(element));
  return { hit, inside };
}

// A click on a part of a button or a link is a click on it, and a click on a label is one on its control.
function receivers(element) {
  const control = closest(builtIn(element, 'parentElement'), 'button, a, [role=button], [role=link]');
  return [element, control, ...builtIn(element, 'labels') ?? [], is(element, 'label') && element.control, ...areasOfImage(element)].filter(Boolean);
}

function reaches(point, element) {
  const { hit, inside } = elementAt(point);
  const accepted = receivers(element);
  return [hit, inside].some(node => flatClosest(node, ancestor => accepted.includes(ancestor)));
}

// The middle of each box of the element, as far as it is in view. A link that wraps has several.
function middles(element) {
  const range = document.createRange();
  range.selectNodeContents(element);
  const boxes = element.getClientRects().length ? element.getClientRects() : range.getClientRects();
  return [...boxes].map(box => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    return right > left && bottom > top && { x: (left + right) / 2, y: (top + bottom) / 2 };
  }).filter(Boolean);
}

// Scrolls no further than it must. The later alignments get an element out from under a sticky header or footer.
function reachablePoint(element, scrollFirst, spot = spotOf(element)) {
  let cover = null;
  for (const alignment of [scrollFirst ? 'center' : '', 'center', 'end', 'start']) {
    if (alignment) spot.scroll(alignment);
    for (const point of spot.points()) {
      if (reaches(point, element)) return { point, scrolled: !!alignment };
      if (alignment === 'center') cover ??= elementAt(point).hit;
    }
  }
  if (!cover) throw new Obstacle('unusable', 'lies outside the viewport, and scrolling does not bring it in');
  if (getComputedStyle(element).pointerEvents === 'none') throw new Obstacle('unusable', 'takes no pointer events');
  throw new Obstacle('unusable', `is covered by ${describe(cover)}`);
}

// Where a point of an iframe's document lies in this one.
function pointThrough(iframe, { x, y }) {
  const box = iframe.getBoundingClientRect();
  const style = getComputedStyle(iframe);
  const point = {
    x: box.left + (iframe.clientLeft + parseFloat(style.paddingLeft) + x) * (box.width / iframe.offsetWidth),
    y: box.top + (iframe.clientTop + parseFloat(style.paddingTop) + y) * (box.height / iframe.offsetHeight),
  };
  const { hit } = elementAt(point);
  if (hit !== iframe) throw new Obstacle('unusable', hit ? `is covered by ${describe(hit)}` : 'lies outside the viewport');
  return point;
}

// The page may change between aiming and pressing. A press that meets another element is kept from the page.
let guard = null;

for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu']) {
  addEventListener(type, event => {
    if (!guard || !event.isTrusted) return;
    if (!guard.pressed) {
      guard.pressed = true;
      const path = event.composedPath();
      guard.missed = receivers(guard.element).some(node => path.includes(node)) ? '' : describe(path[0]);
    }
    if (!guard.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}

// The browser's own menu of a select is no part of the page, and would swallow the next step's input.
addEventListener('mousedown', event => {
  if (!guard?.keepMenuShut || event.defaultPrevented || !is(guard.element, 'select')) return;
  event.preventDefault();
  guard.element.focus();
});

let lastClicked = null;

async function aim(element, { calm, press, again, keepMenuShut, ...where }) {
  if (press && isDisabled(element)) throw new Obstacle('unusable', 'is disabled');
  const spot = spotOf(element, where);
  let { point, scrolled } = reachablePoint(element, again, spot);
  if (scrolled || !calm) {
    await requireStill(spot.drawn);
    if (!element.isConnected) throw new Obstacle('unusable', 'keeps being replaced');
    point = spot.points().find(middle => reaches(middle, element));
    if (!point) throw new Obstacle('unusable', 'keeps moving');
  }
  if (press) {
    guard = { element, keepMenuShut };
    lastClicked = element;
  }
  return point;
}

function endGuard() {
  const missed = guard?.missed;
  guard = null;
  if (missed) throw new Obstacle('unusable', `is covered by ${missed}`);
}

let dragStart = null;
addEventListener('dragstart', event => { dragStart = event; }, true);

// Whether the browser has begun a drag of its own, which mouse events no longer steer.
async function takeDragStart() {
  await nextFrame();
  const started = !!dragStart && !dragStart.defaultPrevented;
  dragStart = null;
  return started;
}
