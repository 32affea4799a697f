// What the referee can ask of a frame. Each command gets a parsed selector, which may be empty, and its arguments.

// The iframe that a selector last led into.
let entered = null;

function lastClickedControl() {
  if (!lastClicked?.isConnected) throw new Obstacle('unusable', 'is no longer on the page');
  return lastClicked;
}

const commands = {
  aim: (parts, args) => aim(only(parts), args),
  pointThrough: (_, { point }) => pointThrough(entered, point),
  endGuard,
  takeDragStart,
  prepareFill: (parts, { value = '' }) => prepareFill(controlOf(only(parts)), value),
  prepareTyping: parts => prepareTyping(controlOf(only(parts))),
  focus: parts => void focus(controlOf(only(parts))),
  choose: (parts, { value = '', ...options }) => choose(parts.length ? only(parts) : lastClickedControl(), value, options),
  checkedState: parts => checkedState(parts.length ? only(parts) : lastClickedControl()),
  upload: (parts, { files = [] }) => upload(controlOf(only(parts, anyElement)), files),
  scroll(parts, { point: { x, y } }) {
    if (parts.length && !x && !y) only(parts).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    else (parts.length ? only(parts) : window).scrollTo({ left: x, top: y, behavior: 'instant' });
  },
  present: (parts, { hiddenToo }) => void some(parts, hiddenToo ? anyElement : isVisible),
  observe,
  links,
  brokenImages: (_, { failed = [] }) => brokenImages(failed),
  outline: (_, { offending = {} }) => outline(offending),
  about: () => ({ title: document.title.toWellFormed(), busy: looksBusy() }),
  storedItems: () => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]),
  store: (_, { items }) => items.forEach(({ name, value }) => localStorage.setItem(name, value)),
};

globalThis.referee = {
  async run(command, parts, args) {
    try {
      return { value: await commands[command](parts ?? [], args) };
    } catch (thrown) {
      if (thrown instanceof Obstacle) return { obstacle: { cause: thrown.cause, message: thrown.message.toWellFormed() } };
      if (!(thrown instanceof FrameCrossing)) throw thrown;
      entered = thrown.iframe;
      return { rest: thrown.rest };
    }
  },
  // A lazy iframe loads only once it is near the viewport.
  entered() {
    if (entered.loading === 'lazy') entered.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    return entered;
  },
};
