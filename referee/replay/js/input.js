// The commands with which steps act on a page.

function lastClickedControl() {
  if (!lastClicked?.isConnected) throw new Obstacle('unusable', 'is no longer on the page');
  return lastClicked;
}

const inputCommands = {
  ...entryCommands,
  ...uploadCommands,
  aim: (parts, args) => (args.toggle ? aimAtBox(onlyBox(parts), args) : aim(only(parts, showsToPointer), args)),
  pointable: parts => void only(parts, showsToPointer),
  keepDropTarget: parts => keepDropTarget(only(parts, showsToPointer)),
  dropPoint,
  endGuard,
  takeDragStart,
  prepareFill: (parts, { value = '' }) => prepareFill(controlOf(only(parts)), value),
  prepareTyping: (parts, { value = '' }) => prepareTyping(controlOf(only(parts)), value),
  focus: parts => void focus(controlOf(only(parts))),
  choose: (parts, { value = '', ...options }) => choose(parts.length ? only(parts) : lastClickedControl(), value, options),
  checkedState: parts => checkedState(parts.length ? onlyBox(parts) : lastClickedControl()),
  scroll(parts, { point: { x, y } }) {
    if (parts.length && !x && !y) only(parts).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    else (parts.length ? only(parts) : window).scrollTo({ left: x, top: y, behavior: 'instant' });
  },
};
