// Scrolls through the page to learn what only scrolling shows, and puts everything back.

// The watchdog allows a call fifteen seconds.
const SCROLLING_MS = 11_000;

// For each observation, what scrolling has taught about it: {obstacle}, or what virtual.js has gathered.
const learnt = new Map();

// After a step, the page may be another.
for (const type of ['pointerdown', 'keydown', 'input', 'resize']) {
  addEventListener(type, () => {
    learnt.clear();
    fadesInOnScroll.clear();
  }, true);
}

// A tab in the background draws no frames.
const frameDrawn = () => new Promise(resolve => {
  const timer = setTimeout(resolve, 100);
  requestAnimationFrame(() => {
    clearTimeout(timer);
    setTimeout(resolve);
  });
});

// Runs `explore` with a function that scrolls, and then undoes the scrolling.
async function whileScrolling(explore) {
  const [starts, deadline] = [new Map(), performance.now() + SCROLLING_MS];
  try {
    return await explore((scroller, axis, distance) => {
      if (performance.now() > deadline) throw new Obstacle('unreadable', 'has matches that show only on scrolling, and it took too long to scroll through them');
      if (!starts.has(scroller)) starts.set(scroller, { left: scroller.scrollLeft, top: scroller.scrollTop });
      scroller.scrollBy({ [axis.start]: distance, behavior: 'instant' });
      lookups = null;
    });
  } finally {
    for (const [scroller, start] of starts) scroller.scrollTo({ ...start, behavior: 'instant' });
    await frameDrawn();
    await frameDrawn();
  }
}

// Does the scrolling that an observation has asked for. What goes wrong is kept for its next reading.
async function learnByScrolling(name, learn) {
  try {
    await learn();
  } catch (thrown) {
    if (!(thrown instanceof Obstacle)) throw thrown;
    learnt.set(name, { obstacle: thrown });
  }
  return {};
}
