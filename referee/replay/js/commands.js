// What the referee can ask of a frame. Each command gets a parsed selector, which may be empty, and its arguments.

// The iframe that a selector last led into.
let entered = null;

const commands = {
  ...inputCommands,
  ...overlayCommands,
  ...storageCommands,
  ...watchCommands,
  ...effectCommands,
  ...sightCommands,
  checkFields,
  pointThrough: (_, { point }) => pointThrough(entered, point),
  present: (parts, { hiddenToo }) => void some(parts, hiddenToo ? anyElement : isVisible),
  observe,
  nearMatches,
  count: parts => query(parts, anyElement).matches.length,
  links,
  copyDocument,
  brokenImages: (_, { failed = [] }) => brokenImages(failed),
  outline: (_, { offending = {} }) => outline(offending),
  about() {
    glance();
    return { title: document.title.toWellFormed(), busy: looksBusy(), landmarks: landmarks(), language: languageOf(document.documentElement), stored: storedItems() };
  },
  takesFixedValues: parts => is(controlOf(only(parts)), 'select, [role=combobox], input:not([type=text], [type=email], [type=search], [type=url], [type=tel], [type=number])[type]'),
};

globalThis.referee = {
  async run(command, parts, args) {
    try {
      lastMatches = [];
      const value = commands[command](parts ?? [], args);
      const found = parts?.length ? placeOf(lastMatches) : '';
      const name = found && lastMatches.length === 1 ? spokenName(lastMatches[0]) : '';
      return { value: await value, found, name };
    } catch (thrown) {
      if (thrown instanceof Obstacle) return { obstacle: { cause: thrown.cause, message: thrown.message.toWellFormed() } };
      if (!(thrown instanceof FrameCrossing)) throw thrown;
      entered = thrown.iframe;
      return { rest: thrown.rest };
    }
  },
  watchDocument,
  // A lazy iframe loads only once it is near the viewport.
  entered() {
    if (entered.loading === 'lazy') entered.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    return entered;
  },
};
