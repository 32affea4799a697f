// The commands with which steps act on a page.

function lastClickedControl() {
  if (!lastClicked?.isConnected) throw new Obstacle('unusable', 'is no longer on the page');
  return lastClicked;
}

async function aimToClick(parts, args) {
  const point = await (args.toggle ? aimAtBox(onlyBox(parts), args) : aim(only(parts, showsToPointer), args));
  // Only now, since scrolling to the element is no effect of the click.
  if (args.watchEffects) armEffects(lastClicked);
  return point;
}

const inputCommands = {
  ...entryCommands,
  ...uploadCommands,
  aim: aimToClick,
  pointable: parts => void only(parts, showsToPointer),
  keepDropTarget: parts => keepDropTarget(only(parts, showsToPointer)),
  dropPoint,
  endGuard,
  takeDragStart,
  prepareFill: (parts, { value = '' }) => prepareFill(noteEntered(controlOf(only(parts)), value, false), value),
  prepareTyping: (parts, { value = '' }) => prepareTyping(noteEntered(controlOf(only(parts)), value, true), value),
  focus: parts => void focus(controlOf(only(parts))),
  choose(parts, { value = '', ...options }) {
    const element = parts.length ? only(parts) : lastClickedControl();
    if (is(controlOf(element), 'select')) noteEntered(controlOf(element), value, false);
    return choose(element, value, options);
  },
  checkedState: parts => checkedState(parts.length ? onlyBox(parts) : lastClickedControl()),
  scroll(parts, { point: { x, y } }) {
    if (parts.length && !x && !y) only(parts).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    else (parts.length ? only(parts) : window).scrollTo({ left: x, top: y, behavior: 'instant' });
  },
};
