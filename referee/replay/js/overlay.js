// Overlays: what a project has put away before a step acts or the page is read.

let overlays = [];
let beforeOverlay = {};

const inOverlay = element => !!flatClosest(element, node => overlays.includes(node));

const overlayCommands = {
  // Marks the overlay, and says whether it shows.
  findOverlay(parts) {
    overlays = query(parts, isShown).matches;
    if (overlays.length) beforeOverlay = { focused: document.activeElement, clicked: lastClicked };
    return overlays.length > 0;
  },
  // With no selector, keys go to the element that has the focus.
  aimedAtOverlay(parts) {
    const matches = parts.length ? query(parts, anyElement).matches : [document.activeElement];
    return matches.some(inOverlay) && matches.filter(isVisible).every(inOverlay);
  },
  enteredOverlay: () => inOverlay(entered),
  // The step goes on as if the overlay had never come.
  leaveOverlay() {
    const { focused, clicked } = beforeOverlay;
    if (focused?.isConnected && !inOverlay(focused)) focused.focus({ preventScroll: true });
    lastClicked = clicked;
    overlays = [];
  },
};
