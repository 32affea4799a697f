// Finds a page's lists by their shape: siblings that are alike, and have more than one thing to show each.

const MOST_LISTS = 12;
const MOST_ITEMS = 200;
const MOST_COLUMNS = 12;

const hasOwnText = element => [...builtIn(element, 'childNodes')].some(node => node instanceof Text && node.data.trim());
const isPictured = element => !!Element.prototype.querySelector.call(element, 'img, picture');

// The smallest elements that show a text of their own. An amount stays whole, however its digits are marked up.
function piecesOf(element) {
  return remembered('pieces', element, () => {
    if (!wordsShownBy(element) || is(element, 'select, svg') || isStruckThrough(element)) return [];
    const children = shownChildren(element).filter(wordsShownBy);
    const isWhole = isAmount(wordsShownBy(element)) && children.length !== 1;
    const inner = children.flatMap(piecesOf);
    if (!isWhole && !hasOwnText(element)) return inner;
    return !isWhole && inner.some(piece => isAmount(wordsShownBy(piece))) ? inner : [element];
  });
}

// The children that are items of a list, if there are any.
function itemsIn(parent) {
  return remembered('items', parent, () => {
    if (builtIn(parent, 'children').length < 2 || is(parent, 'html, body, form, tr, thead, p, select, svg') || closest(parent, SITE_FRAME)) return [];
    const signature = child => `${tagAndClass(child)} ${tagAndClass(shownChildren(child)[0] ?? child)}`;
    const [alike = []] = [...Map.groupBy(shownChildren(parent), signature).values()].sort((a, b) => b.length - a.length);
    const hasParts = item => piecesOf(item).length + isPictured(item) + !!Element.prototype.querySelector.call(item, 'input, button') >= 2;
    const isSection = item => !!Element.prototype.querySelector.call(item, 'table, h1') || piecesOf(item).length > 2 * MOST_COLUMNS;
    const first = alike.slice(0, 3);
    return alike.length >= 2 && first.every(hasParts) && !first.some(isSection) ? alike : [];
  });
}

const itemAround = element => flatClosest(element, node => !!builtIn(node, 'parentElement') && itemsIn(builtIn(node, 'parentElement')).includes(node));

function titleOfItem(item) {
  const worded = piecesOf(item).filter(piece => /\p{L}{2}/u.test(wordsShownBy(piece)) && !isAmount(wordsShownBy(piece)) && !closest(piece, 'button'));
  const within = css => worded.find(piece => closest(piece, css) && holds(item, closest(piece, css)));
  return within('h2, h3, h4, h5, h6') ?? within('[class*=title i], [class*=name i]') ?? within('a') ?? worded[0];
}

function describeItem(item, css) {
  const links = [item, ...Element.prototype.querySelectorAll.call(item, 'a')].filter(addressOfLink);
  const href = new Set(links.map(addressOfLink)).size === 1 ? links[0].getAttribute('href') : '';
  const linked = isWritable(href) && attributeCSS('href', href);
  return {
    text: wordsShownBy(item).slice(0, 300).toWellFormed(), pictured: isPictured(item), url: linked ? links[0].href : '',
    selector: linked ? css + (links[0] === item ? linked : `:has(${linked})`) : '',
  };
}

function describeColumn(items, css, piece) {
  const cell = is(items[0], 'tr') && closest(piece, 'td, th');
  const ways = cell ? [` > :nth-child(${cell.cellIndex + 1})`] : [testAttributeOf(piece)?.css, tagAndClass(piece), templatePath(piece, 2)].filter(Boolean).map(way => ` ${way}`);
  for (const within of ways) {
    const cells = items.map(item => [...Element.prototype.querySelectorAll.call(item, `:scope${within}`)].filter(match => isVisible(match) && !isStruckThrough(match)));
    if (cells.some(matches => matches.length !== 1)) continue;
    const texts = cells.map(([match]) => wordsShownBy(match));
    const header = cell && closest(cell, 'table').tHead?.rows[0]?.cells[cell.cellIndex];
    return {
      locator: locatorByCSS(css + within), within, cells: texts.map(text => ({ text: text.slice(0, 300).toWellFormed() })),
      money: texts.every(isAmount), figures: texts.every(text => isAmount(text) || /^-?\d[\d.,]*$/.test(text)),
      title: piece === titleOfItem(items[0]), sorted: header ? header.getAttribute('aria-sort') ?? '' : '',
    };
  }
  return null;
}

function describeLists() {
  const lists = [...document.querySelectorAll('*')].map(itemsIn).filter(items => items.length && items.length <= MOST_ITEMS);
  return lists.sort((a, b) => b.length - a.length).slice(0, MOST_LISTS).flatMap(items => {
    const css = cssForAll(items);
    if (!css) return [];
    const columns = piecesOf(items[0]).slice(0, MOST_COLUMNS).map(piece => describeColumn(items, css, piece)).filter(Boolean);
    return {
      items: items.map(item => describeItem(item, css)), total: totalAfter(items), counted: items.some(statesAQuantity),
      columns: columns.filter((column, i) => columns.findIndex(other => other.within === column.within) === i),
    };
  });
}
