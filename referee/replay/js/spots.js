// Where on an element a pointer goes: its middle, a given position, an area of an image, or the label of a box.

const PRESSABLE = 'a[href], button, summary, label, select, textarea, input:not([type=range], [type=image]), [role=button], [role=link], '
  + '[role=tab], [role=option], [role^=menuitem], [role=checkbox], [role=radio], [role=switch]';

const mapOfImage = image => [...image.getRootNode().querySelectorAll('map')].find(map => [`#${map.name}`, `#${map.id}`].includes(image.useMap));
const areasOfImage = element => (is(element, 'img[usemap]') ? [...mapOfImage(element)?.areas ?? []] : []);
const imageOfArea = area => [...area.getRootNode().querySelectorAll('img[usemap]')].find(image => isVisible(image) && areasOfImage(image).includes(area));

// An area has no box of its own: it shows where its image does.
const showsToPointer = element => (is(element, 'area') ? !!imageOfArea(element) : isVisible(element));

// Points spread over a box, those near its middle first.
function pointsAcross({ left, top, width, height }) {
  const shares = [0.5, 0.35, 0.65, 0.2, 0.8, 0.05, 0.95];
  return shares.flatMap(down => shares.map(across => ({ x: left + width * across, y: top + height * down })));
}

function boxOfArea(area, image) {
  const { left, top, width, height } = image.getBoundingClientRect();
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  if (area.shape === 'default' || numbers.length < 3) return { left, top, width, height };
  const [x, y, radius] = numbers;
  const corners = area.shape.startsWith('circ') ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const scale = width / image.offsetWidth;
  const [xs, ys] = [0, 1].map(axis => corners.filter((_, i) => i % 2 === axis).map(length => length * scale));
  const [fromX, fromY] = [Math.min(...xs), Math.min(...ys)];
  return { left: left + fromX, top: top + fromY, width: Math.max(...xs) - fromX, height: Math.max(...ys) - fromY };
}

// The element may be larger than what shows it, so each box around it is scrolled to put the point in its middle.
function scrollToPoint(element, pointOf) {
  for (let box = flatParent(element); box && box !== document.scrollingElement; box = flatParent(box)) {
    const [{ x, y }, { left, top, width, height }] = [pointOf(), box.getBoundingClientRect()];
    Element.prototype.scrollBy.call(box, { left: x - left - width / 2, top: y - top - height / 2, behavior: 'instant' });
  }
  const { x, y } = pointOf();
  scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: 'instant' });
}

// A spot has the points to try, a way to scroll them into view, and the element that draws them.
function middleSpot(element, points = () => middles(element)) {
  return { drawn: element, points, scroll: alignment => element.scrollIntoView({ block: alignment, inline: alignment, behavior: 'instant' }) };
}

function exactSpot(drawn, points) {
  const scroll = alignment => {
    middleSpot(drawn).scroll(alignment);
    if (alignment === 'center') scrollToPoint(drawn, () => points()[0]);
  };
  return { drawn, points, scroll };
}

// As in Playwright, a position counts from inside the border.
function pointAtPosition(element, { x, y }) {
  const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
  return { x: box.left + parseFloat(style.borderLeftWidth) + x, y: box.top + parseFloat(style.borderTopWidth) + y };
}

// Whether a click means the same all over an element, as on a button or on plain words, and unlike on a slider or a backdrop.
function clicksAlike(element) {
  if (is(element, 'canvas, img[ismap], img[usemap], input[type=range], input[type=image], [role=slider]')) return false;
  if (descendants(element).some(inner => is(inner, `${PRESSABLE}, input, canvas, dialog, [role=slider], [role=dialog]`))) return false;
  if (flatClosest(element, node => is(node, PRESSABLE))) return true;
  const texts = [element, ...descendants(element)].flatMap(part => [...builtIn(part, 'childNodes')]).filter(node => node instanceof Text && node.data.trim());
  return element instanceof HTMLElement && texts.length === 1 && /\p{L}/u.test(texts[0].data) && element.offsetHeight <= 4 * textBox(texts[0]).height;
}

function positionSpot(element, position) {
  const { right, bottom, left, top, width, height } = element.getBoundingClientRect();
  const { x, y } = pointAtPosition(element, position);
  const fits = x >= left && x < right && y >= top && y < bottom;
  const alike = clicksAlike(element);
  if (fits) return exactSpot(element, () => [pointAtPosition(element, position), ...alike ? middles(element) : []]);
  if (alike) return middleSpot(element);
  throw new Obstacle('unusable', `is ${Math.round(width)} by ${Math.round(height)} pixels, so the position ${position.x}, ${position.y} lies outside it`);
}

// A press on a link in a label follows the link, and leaves the box alone.
function labelSpot(label) {
  const worksTheBox = point => [label, label.control].includes(flatClosest(elementAt(point).hit, node => is(node, 'a[href], button, label, input, select, textarea')) ?? label);
  return middleSpot(label, () => [...middles(label), ...[...label.getClientRects()].flatMap(pointsAcross)].filter(worksTheBox));
}

function spotOf(element, { position, toggle } = {}) {
  if (is(element, 'area')) {
    const image = imageOfArea(element);
    return exactSpot(image, () => pointsAcross(boxOfArea(element, image)));
  }
  if (position) return positionSpot(element, position);
  return toggle && is(element, 'label') ? labelSpot(element) : middleSpot(element);
}

// The first of the elements that a pointer can reach. If there is none, the obstacle is that of the first.
function firstInReach(elements, options) {
  let obstacle;
  for (const element of elements) {
    try {
      reachablePoint(element, false, spotOf(element, options));
      return element;
    } catch (thrown) {
      if (!(thrown instanceof Obstacle)) throw thrown;
      obstacle ??= thrown;
    }
  }
  throw obstacle;
}

const shownLabels = element => (is(element, 'input:is([type=checkbox], [type=radio])') ? [...element.labels].filter(isVisible) : []);

// A visible match comes first. Failing that, a box counts as shown where its label is.
function onlyBox(parts) {
  return query(parts).matches.length ? only(parts) : only(parts, element => isVisible(element) || shownLabels(element).length > 0);
}

// What a person presses to work a box: the box, or its label where the page has hidden the box and drawn its own.
function aimAtBox(box, args) {
  if (isDisabled(box)) throw new Obstacle('unusable', 'is disabled');
  const style = getComputedStyle(box);
  const restyled = style.opacity === '0' || isForScreenReaders(box, style);
  const faces = (restyled ? [...shownLabels(box), box] : [box, ...shownLabels(box)]).filter(isVisible);
  return aim(firstInReach(faces, { toggle: true }), { ...args, toggle: true });
}

// The input of a combobox is often tiny, or lies under the current choice. A person presses the frame around both.
function faceOfField(control) {
  const faces = [control];
  const framesOnlyIt = frame => frame && !is(frame, 'body, form') && builtIn(frame, 'offsetHeight') <= 3 * Math.max(control.offsetHeight, 20)
    && !descendants(frame).some(other => other !== control && is(other, CONTROLS) && isVisible(other));
  while (is(control, 'input[role=combobox]') && faces.length < 4 && framesOnlyIt(flatParent(faces.at(-1)))) faces.push(flatParent(faces.at(-1)));
  return firstInReach(faces);
}

// Dragging

let dropTarget = null;

// Remembers the element itself: a drag adds copies that the selector may match, and makes hit tests useless.
function keepDropTarget(element) {
  const spot = spotOf(element);
  dropTarget = { element, spot, point: spot.points().find(point => reaches(point, element)) };
}

// Where the target lies now that the drag has begun.
async function dropPoint() {
  const { element, spot, point } = dropTarget;
  if (!point && element.isConnected) {
    spot.scroll('center');
    await nextFrame();
    await nextFrame();
  }
  const points = element.isConnected ? spot.points() : [];
  const found = points.find(candidate => reaches(candidate, element)) ?? points[0] ?? point;
  if (!found) throw new Obstacle('invalid', 'went out of reach when the drag began');
  return found;
}
