// The commands with which steps act on a page.

function lastClickedControl() {
  if (!lastClicked?.isConnected) throw new Obstacle('unusable', 'is no longer on the page');
  return lastClicked;
}

const inputCommands = {
  aim: (parts, args) => aim(only(parts), args),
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
};
