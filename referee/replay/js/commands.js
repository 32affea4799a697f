// What the referee can ask of a frame. Each command gets a parsed selector, which may be empty, and its arguments.

// The iframe that a selector last led into.
let entered = null;

const commands = {
  ...inputCommands,
  pointThrough: (_, { point }) => pointThrough(entered, point),
  present: (parts, { hiddenToo }) => void some(parts, hiddenToo ? anyElement : isVisible),
  observe,
  links,
  brokenImages: (_, { failed = [] }) => brokenImages(failed),
  outline: (_, { offending = {} }) => outline(offending),
  about: () => ({ title: document.title.toWellFormed(), busy: looksBusy() }),
  storedItems: () => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]),
  store: (_, { storage }) => storage.localStorage.forEach(({ name, value }) => localStorage.setItem(name, value)),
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
