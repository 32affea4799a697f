// Tells what fades in on scrolling from what stays transparent, by scrolling to it.

const FADE_WAIT_MS = 700;

// How far down its window an element may wait before it fades in.
const FADE_LINE = 0.6;

const isVeiled = element => isBlank(element) || styleOf(element).visibility !== 'visible';

const kindOf = element => `${element.localName} ${element.getAttribute('class')}`;

// Where a veil will be once it has slid into place.
function restingBoxOf(veil) {
  const [{ x, y, width, height }, { m41, m42 }] = [boxOf(veil), new DOMMatrix(styleOf(veil).transform)];
  return new DOMRect(x - m41, y - m42, width, height);
}

// Whether the element has yet to come well into a window that can be scrolled towards it.
function awaitsScrolling(element) {
  return [DOWN, ACROSS].some(axis => scrollersOf(element, axis).some(scroller => {
    const [box, port] = [restingBoxOf(element), portOf(scroller)];
    if (axis === ACROSS) return overlapOf(box, port, axis) < 1;
    const roomBelow = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
    return (box.top > port.top + port.height * FADE_LINE && roomBelow > 1) || (box.bottom < port.top + port.height * 0.1 && scroller.scrollTop > 0);
  }));
}

// Scrolling may close an open menu, so it is not done for the sake of closed ones, or of slides that lie on each other.
function mayFadeIn(veil) {
  if (fadesInOnScroll.has(veil) || !hasArea(boxOf(veil)) || !awaitsScrolling(veil)) return false;
  const [style, box] = [styleOf(veil), boxOf(veil)];
  const isPopup = style.position === 'absolute' && (style.visibility !== 'visible' || style.pointerEvents === 'none');
  const isStacked = [veil.previousElementSibling, veil.nextElementSibling]
    .some(other => other && ['x', 'y', 'width'].every(side => Math.abs(boxOf(other)[side] - box[side]) < 1) && hasArea(boxOf(other)));
  return !isPopup && !isStacked && isInReach(veil, restingBoxOf(veil));
}

function scrollToVeil(veil, scroll) {
  for (const axis of [ACROSS, DOWN]) {
    for (const scroller of scrollersOf(veil, axis)) {
      const [box, port] = [restingBoxOf(veil), portOf(scroller)];
      if (axis === DOWN || overlapOf(box, port, axis) < 1) scroll(scroller, axis, box[axis.start] - port[axis.start] - port[axis.size] * 0.15);
    }
  }
}

// Returns a test of whether a veil has begun to lift. One that lifts with no change to the markup and no animation
// of its own has only come under the mouse.
function watchLifting(veils) {
  const changed = new Set();
  const observer = new MutationObserver(records => records.forEach(({ target }) => changed.add(target)));
  for (const root of new Set(veils.map(veil => veil.getRootNode()))) observer.observe(root, { subtree: true, attributes: true });
  const lifts = veil => {
    const animations = veil.getAnimations();
    const isFading = animations.some(animation => animation.effect.getKeyframes().at(-1)?.opacity > 0 && animation.playState === 'running');
    const hasCause = animations.some(animation => !(animation instanceof CSSTransition)) || flatClosest(veil, outer => changed.has(outer));
    return hasCause && (isFading || !isVeiled(veil));
  };
  return { lifts, stop: () => observer.disconnect() };
}

async function tryVeils(veils, lifts, scroll) {
  const untried = new Set(veils);
  // For each kind of element, at how many stops it has stayed hidden. A row's buttons need not be tried in every row.
  const misses = new Map();
  const settle = (veil, fades) => {
    untried.delete(veil);
    fadesInOnScroll.set(veil, fades);
    if (fades) misses.set(kindOf(veil), -Infinity);
  };
  for (const target of untried) {
    if (misses.get(kindOf(target)) >= 2) {
      settle(target, false);
      continue;
    }
    scrollToVeil(target, scroll);
    const onScreen = [...untried].filter(veil => veil === target || overlapOf(restingBoxOf(veil), screenBox(), DOWN) > 0);
    const due = onScreen.filter(veil => veil === target || !awaitsScrolling(veil));
    // On a slow machine the time may pass before the page has had its turn.
    for (let since = performance.now(), frames = 0; due.some(veil => untried.has(veil)) && (performance.now() - since < FADE_WAIT_MS || frames < 10); frames++) {
      await frameDrawn();
      for (const veil of onScreen.filter(other => untried.has(other) && lifts(other))) {
        settle(veil, true);
        since = performance.now();
      }
    }
    const stayed = due.filter(veil => untried.has(veil));
    for (const kind of new Set(stayed.map(kindOf))) misses.set(kind, (misses.get(kind) ?? 0) + 1);
    for (const veil of stayed) settle(veil, false);
  }
}

// Fills in fadesInOnScroll. `shown` are the matches that were seen before, and must outlast the scrolling.
async function learnWhatFadesIn(veils, shown) {
  const { lifts, stop } = watchLifting(veils);
  await whileScrolling(scroll => tryVeils(veils, lifts, scroll)).finally(stop);
  if (shown.some(element => !element.checkVisibility() && styleOf(element).display !== 'contents' && element.localName !== 'option')) {
    throw new Obstacle('unreadable', 'has matches that may fade in on scrolling, and others that scrolling takes away; narrow the selector');
  }
}
