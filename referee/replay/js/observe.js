// Reads an observation.

// The elements behind each observation, kept for outlining.
const observed = new Map();

function matchesOf(parts, how) {
  const keeps = keptBy(how);
  if (how.matches === 'one') return [only(parts, keeps)];
  return how.matches === 'some' ? inShownOrder(some(parts, keeps)) : query(parts, keeps).matches;
}

// Reads the page as it is. If scrolling could show more, `learn` does that scrolling.
function lookAt(parts, how) {
  const read = element => itemOf(element, how);
  let [found, obstacle] = [[], null];
  lookups = null;
  veilsMet.clear();
  try {
    found = matchesOf(parts, how).map(element => ({ element, item: read(element) }));
  } catch (thrown) {
    if (!(thrown instanceof Obstacle) || !/missing|unreadable/.test(thrown.cause)) throw thrown;
    obstacle = thrown;
  }
  const elements = found.map(({ element }) => element);
  const virtual = READINGS[how.as].whole && virtualListOf(elements, parts);
  if (virtual) {
    const whole = wholeList(how.name, virtual, found);
    const find = () => inShownOrder(query(parts, keptBy(how)).matches);
    return whole ? { found: whole } : { found, learn: () => learnAllRows(how.name, virtual, { find, read }) };
  }
  const isDecided = how.matches === 'any' && !READINGS[how.as].whole && found.length > 0;
  const veils = isDecided ? [] : [...veilsMet].filter(mayFadeIn);
  if (veils.length) return { found, learn: () => learnWhatFadesIn(veils, elements) };
  if (obstacle) throw obstacle;
  return { found };
}

// Answers at once and leaves the page alone. If the answer says `needsScrolling`, the caller may ask `again`, which
// only scrolls, and after that gets the whole answer.
function observe(parts, how) {
  if (how.matcher) return observeExpect(parts ?? [], how);
  const { found, learn } = lookAt(parts, how);
  if (how.again) return learnByScrolling(how.name, learn ?? (() => {}));
  if (learnt.get(how.name)?.obstacle) throw learnt.get(how.name).obstacle;
  const elements = found.map(({ element }) => element);
  const items = how.matches === 'any' ? [] : found.map(({ item }) => item);
  observed.set(how.name, elements.map(element => element ?? document.createElement('div')));
  return {
    count: found.length, items, needsScrolling: !!learn, ...READINGS[how.as].context?.(items),
    structure: structureAround(elements.filter(Boolean), parts),
  };
}
