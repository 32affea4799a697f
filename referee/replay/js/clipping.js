// Follows a box out through the ancestors that clip it or scroll it, as far as the screen.

const ACROSS = { start: 'left', end: 'right', size: 'width', overflow: 'overflowX', offset: 'scrollLeft', room: 'clientWidth', extent: 'scrollWidth' };
const DOWN = { start: 'top', end: 'bottom', size: 'height', overflow: 'overflowY', offset: 'scrollTop', room: 'clientHeight', extent: 'scrollHeight' };

const otherAxis = axis => (axis === DOWN ? ACROSS : DOWN);

const screenBox = () => new DOMRect(0, 0, innerWidth, innerHeight);

const pageScroller = () => document.scrollingElement ?? document.documentElement;

const overlapOf = (a, b, axis) => Math.min(a[axis.end], b[axis.end]) - Math.max(a[axis.start], b[axis.start]);

// The element whose overflow is that of the whole page.
const pageOverflowSource = () => (styleOf(document.documentElement).overflow === 'visible' && document.body) || document.documentElement;

// A fixed descendant of such an element is placed in it, and not on the screen.
const holdsFixed = element => remembered('holdsFixed', element, () => {
  const style = styleOf(element);
  return ['transform', 'translate', 'rotate', 'scale', 'perspective', 'filter', 'backdropFilter'].some(name => style[name] !== 'none')
    || /transform|translate|perspective|filter/.test(style.willChange) || /layout|paint|strict|content/.test(style.contain);
});

// The ancestor in which the element is placed. Those in between neither clip nor scroll it.
const containerOf = element => remembered('container', element, () => {
  const { position } = styleOf(element);
  const holds = outer => holdsFixed(outer) || (position === 'absolute' && styleOf(outer).position !== 'static');
  let outer = drawnParent(element);
  while (outer && /absolute|fixed/.test(position) && !holds(outer)) outer = drawnParent(outer);
  return outer;
});

// What lies over the page: dialogs, backdrops, drawers and banners, but no bar along the top.
const layersOverPage = () => remembered('layers', document, () => descendants(document).filter(element => {
  const style = getComputedStyle(element);
  const isDialog = is(element, 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]');
  if (!isDialog && (style.position !== 'fixed' || style.pointerEvents === 'none' || element === document.body)) return false;
  const box = boxOf(element);
  const isTopBar = box.top <= 0 && box.width > innerWidth * 0.9 && box.height < innerHeight / 4;
  return (isDialog || !isTopBar) && element.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    && [ACROSS, DOWN].every(axis => overlapOf(box, screenBox(), axis) > 1);
}));

// A modal keeps the page from scrolling only while it is open. Some lock a wrapper that fills the screen instead.
const isLockedByModal = element => remembered('locked', element, () => {
  const isPage = element === document.body || element === document.documentElement;
  if (!isPage && Math.abs(boxOf(element).height - innerHeight) > innerHeight / 4) return false;
  const isModal = layer => is(layer, 'dialog, [role$=dialog], [aria-modal=true]') || boxOf(layer).width > innerWidth * 0.9 && boxOf(layer).height > innerHeight * 0.9;
  return layersOverPage().some(layer => !layer.contains(element) && (isPage || isModal(layer)));
});

// A script scrolls some boxes that hide their overflow: one with a scrollbar of the page's own making, or a grid's
// header, which follows the rows beside it.
function isScrolledByScript(element, axis) {
  if (element[axis.extent] <= element[axis.room] + 1 || element[axis.room] < 20) return false;
  const [box, cross] = [boxOf(element), otherAxis(axis)];
  const isScrollbar = other => styleOf(other).position === 'absolute' && other.childElementCount === 1 && !other.textContent.trim()
    && boxOf(other)[cross.size] > 0 && boxOf(other)[cross.size] <= 20 && Math.abs(boxOf(other)[axis.size] - box[axis.size]) <= 20
    && boxOf(other.firstElementChild)[axis.size] < boxOf(other)[axis.size];
  const isLeader = other => /auto|scroll/.test(styleOf(other)[axis.overflow]) && other[axis.extent] > other[axis.room]
    && Math.abs(other[axis.extent] - element[axis.extent]) <= 20 && overlapOf(boxOf(other), box, axis) > box[axis.size] * 0.9;
  const lastChildren = outer => (outer ? childElementsOf(outer).slice(-8) : []);
  const parent = flatParent(element);
  return [...lastChildren(element), ...lastChildren(parent)].some(isScrollbar)
    || [...lastChildren(parent), ...lastChildren(parent && flatParent(parent))].some(isLeader);
}

// What an element does with the overflow on an axis: it 'shows', 'scrolls' or 'clips' it.
const overflowOf = (element, axis) => remembered(axis.overflow, element, () => {
  const style = styleOf(element);
  const overflow = style[axis.overflow];
  if (element === document.documentElement || element === pageOverflowSource()) return 'shows';
  if (/^(inline|contents|table-row|table-\w+-group)$/.test(style.display) && element instanceof HTMLElement) return 'shows';
  if (overflow === 'visible') return /paint|strict|content/.test(style.contain) ? 'clips' : 'shows';
  if (overflow === 'auto' || overflow === 'scroll') return 'scrolls';
  return overflow === 'hidden' && isScrolledByScript(element, axis) ? 'scrolls' : 'clips';
});

// The inside of the element's borders.
const windowOf = element => remembered('window', element, () => {
  const box = boxOf(element);
  const scale = box.width / element.offsetWidth || 1;
  const [top, right, bottom, left] = ['Top', 'Right', 'Bottom', 'Left'].map(side => parseFloat(styleOf(element)[`border${side}Width`]) * scale);
  return new DOMRect(box.x + left, box.y + top, Math.max(0, box.width - left - right), Math.max(0, box.height - top - bottom));
});

// What `clip` and `clip-path` leave of the element and of all within it, or null if they leave everything.
const cutoutOf = element => remembered('cutout', element, () => {
  const { clip, clipPath, position } = styleOf(element);
  if (clip === 'auto' && clipPath === 'none') return null;
  const { x, y, width, height } = boxOf(element);
  const pixels = (length, whole) => parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);
  const inset = /^inset\(([-\d.px% ]+?)(?: round .*)?\)/.exec(clipPath);
  if (inset) {
    const [top, right = top, bottom = top, left = right] = inset[1].split(' ');
    return { left: x + pixels(left, width), right: x + width - pixels(right, width), top: y + pixels(top, height), bottom: y + height - pixels(bottom, height) };
  }
  if (/^polygon\([-\d.px%, ]+\)/.test(clipPath)) {
    const lengths = clipPath.match(/-?[\d.]+(px|%)/g);
    const [xs, ys] = [width, height].map((whole, side) => lengths.filter((_, i) => i % 2 === side).map(length => pixels(length, whole)));
    return { left: x + Math.min(...xs), right: x + Math.max(...xs), top: y + Math.min(...ys), bottom: y + Math.max(...ys) };
  }
  if (/^(circle|ellipse)\(0(px|%)/.test(clipPath)) return new DOMRect(x, y, 0, 0);
  if (clip === 'auto' || !/absolute|fixed/.test(position)) return null;
  const [top, right, bottom, left] = clip.match(/auto|-?[\d.]+/g).map((edge, i) => (edge === 'auto' ? [0, width, height, 0][i] : Number(edge)));
  return { left: x + left, right: x + right, top: y + top, bottom: y + bottom };
});

// What waits to fade in often waits a little to one side. This is how far.
function waitingShift(element, axis) {
  if (!fadesInOnScroll.get(element)) return 0;
  const { m41, m42 } = new DOMMatrix(styleOf(element).transform);
  return axis === DOWN ? m42 : m41;
}

// Where a stretch can be moved by scrolling. Whatever overflows the far end makes room for itself, but nothing
// brings in what lies before the start.
function sweptBy({ start, end }, scroller, style, axis) {
  const range = scroller[axis.extent] - scroller[axis.room];
  const isReversed = scroller[axis.offset] < 0 || style.flexFlow.includes('reverse') || style.direction === 'rtl' && axis === ACROSS
    || style.writingMode !== 'horizontal-tb';
  return { start: range > 0 ? -Infinity : start, end: end + Math.abs(scroller[axis.offset]) + (isReversed ? range : 0) };
}

function isInReachAlong(element, box, axis) {
  let stretch = { start: box[axis.start], end: box[axis.end] };
  // A neighbouring slide may reach into the window by a rounding error.
  const least = Math.min(1, box[axis.size] / 2);
  const remainsIn = frame => {
    stretch = { start: Math.max(stretch.start, frame[axis.start]), end: Math.min(stretch.end, frame[axis.end]) };
    return stretch.end - stretch.start >= least;
  };
  const staysIn = (frame, owner) => {
    const before = stretch;
    if (remainsIn(frame)) return true;
    stretch = { start: frame[axis.start], end: frame[axis.end] };
    return axis === DOWN && before.end > frame.top - owner.scrollTop - (owner === document.body ? Infinity : 0) && isLockedByModal(owner);
  };
  let placed = element;
  for (let outer = element; outer; outer = drawnParent(outer)) {
    if (outer !== element && outer === containerOf(placed)) {
      placed = outer;
      const overflow = overflowOf(outer, axis);
      if (overflow === 'scrolls') stretch = sweptBy(stretch, outer, styleOf(outer), axis);
      if (overflow !== 'shows' && !staysIn(windowOf(outer), outer)) return false;
    }
    if (cutoutOf(outer) && !remainsIn(cutoutOf(outer))) return false;
    const shift = waitingShift(outer, axis);
    stretch = { start: stretch.start - shift, end: stretch.end - shift };
  }
  const page = document.body ?? document.documentElement;
  if (styleOf(placed).position === 'fixed') return placed === page ? staysIn(screenBox(), page) : remainsIn(screenBox());
  if (/hidden|clip/.test(styleOf(pageOverflowSource())[axis.overflow])) return staysIn(screenBox(), page);
  stretch = sweptBy(stretch, pageScroller(), styleOf(page), axis);
  return remainsIn(screenBox());
}

// Whether some of a box of the element is on the screen, or can be scrolled there.
const isInReach = (element, box) => isInReachAlong(element, box, ACROSS) && isInReachAlong(element, box, DOWN);

// The boxes that scroll the element along an axis, from the inside out. The page is the last, unless the element is fixed.
function scrollersOf(element, axis) {
  const scrollers = [];
  let placed = element;
  for (let outer = containerOf(element); outer; outer = containerOf(outer)) {
    if (overflowOf(outer, axis) === 'scrolls') scrollers.push(outer);
    placed = outer;
  }
  if (styleOf(placed).position !== 'fixed') scrollers.push(pageScroller());
  return scrollers.filter(scroller => remembered(axis.extent, scroller, () => scroller[axis.extent] > scroller[axis.room] + 1));
}

const portOf = scroller => (scroller === pageScroller() ? screenBox() : windowOf(scroller));
