// Outlines the observed elements for the final screenshot. An animation does that without touching the markup, so
// neither the page's scripts nor its Content-Security-Policy come into it.

const MOST_OUTLINES = 200;

// `offending` has the indexes at fault for each observation. One with no entry is outlined as merely observed.
function outline(offending) {
  const marked = [...observed, ...[...blamed.values()].map(elements => [null, elements])].flatMap(([name, elements]) => elements.map((element, index) => ({
    element, atFault: name === null || name === 'broken_images' || !!offending[name]?.includes(index),
  }))).filter(({ element }) => element.isConnected).sort((a, b) => b.atFault - a.atFault).slice(0, MOST_OUTLINES);

  for (const { element, atFault } of marked.toReversed()) {
    const look = { outline: atFault ? '3px solid #e11d48' : '2px solid #2563eb', outlineOffset: element.localName === 'img' ? '-3px' : '2px' };
    Element.prototype.animate.call(element, [look, look], { duration: 0, fill: 'forwards' });
  }
  const first = marked[0]?.element;
  const box = first?.getBoundingClientRect();
  if (box && (box.top < 0 || box.bottom > innerHeight || box.left < 0 || box.right > innerWidth || window !== top)) {
    first.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  }
}
