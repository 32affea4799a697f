// Puts matches in the order in which they are shown. Grids sort by moving their rows, and leave the markup alone.

function unionOf(boxes) {
  const edge = (side, pick) => boxes.reduce((most, box) => pick(most, box[side]), boxes[0][side]);
  const [left, top] = [edge('left', Math.min), edge('top', Math.min)];
  return new DOMRect(left, top, edge('right', Math.max) - left, edge('bottom', Math.max) - top);
}

function shownBoxOf(element) {
  if (styleOf(element).display !== 'contents') return boxOf(element);
  const boxes = [...flatChildren(element)].map(child => (child instanceof Element ? shownBoxOf(child) : textBox(child))).filter(hasArea);
  return boxes.length ? unionOf(boxes) : boxOf(element);
}

// Sorts groups along an axis if they stand in one line on it, each clear of the next.
function inOneLine(groups, axis) {
  const cross = otherAxis(axis);
  const lanes = groups.map(({ element, box }) => unionOf([box, boxOf(element)].filter((part, i) => i === 0 || hasArea(part))));
  const laneEnd = lanes.reduce((least, lane) => Math.min(least, lane[cross.end]), Infinity);
  if (lanes.some(lane => lane[cross.start] >= laneEnd - 1)) return null;
  const sorted = groups.toSorted((a, b) => a.box[axis.start] - b.box[axis.start]);
  const isClear = ({ box }, i) => i === 0 || overlapOf(box, sorted[i - 1].box, axis) < Math.min(box[axis.size], sorted[i - 1].box[axis.size]) / 2;
  return sorted.every(isClear) ? sorted : null;
}

function arranged(groups, parent) {
  // Where a sticky part stands depends on how far the page has been scrolled, and inline text is in order as it is.
  const isInPlace = ({ element }) => styleOf(element).display === 'inline' && styleOf(element).position === 'static' && element instanceof HTMLElement;
  if (groups.length < 2 || groups.every(isInPlace) || styleOf(parent).writingMode !== 'horizontal-tb') return groups;
  const sticks = ({ element }) => /sticky|fixed/.test(styleOf(element).position);
  const moving = groups.filter(group => !sticks(group));
  const row = () => (styleOf(parent).direction === 'rtl' ? inOneLine(moving, ACROSS)?.reverse() : inOneLine(moving, ACROSS));
  const sorted = (inOneLine(moving, DOWN) ?? row() ?? moving).values();
  return groups.map(group => (sticks(group) ? group : sorted.next().value));
}

// Wherever the ways to the matches part, the branches are sorted if they form one column or one row.
function inShownOrder(matches) {
  if (matches.length < 2) return matches;
  const isMatch = new Set(matches);
  const branches = new Map();
  for (const match of matches) {
    if (branches.has(match)) continue;
    branches.set(match, []);
    for (let inner = match, outer = flatParent(match); outer; inner = outer, outer = flatParent(outer)) {
      const known = branches.has(outer);
      if (known) branches.get(outer).push(inner);
      else branches.set(outer, [inner]);
      if (known) break;
    }
  }
  const groupOf = element => {
    const groups = arranged(branches.get(element).map(groupOf), element);
    const inner = groups.flatMap(group => group.matches);
    const scrolls = [ACROSS, DOWN].some(axis => overflowOf(element, axis) === 'scrolls');
    const { x, y, width, height } = isMatch.has(element) || scrolls ? shownBoxOf(element) : unionOf(groups.map(group => group.box));
    const box = new DOMRect(x - waitingShift(element, ACROSS), y - waitingShift(element, DOWN), width, height);
    return { element, box, matches: isMatch.has(element) ? [element, ...inner] : inner };
  };
  return groupOf(document.documentElement).matches;
}
