// ARIA's states and references.

const isHiddenFromAria = element => !!flatClosest(element, node => node.getAttribute('aria-hidden') === 'true');

// The elements that an attribute such as aria-controls names.
const referredBy = (element, attribute) => (element.getAttribute(attribute) ?? '').split(/\s+/)
  .map(id => id && element.getRootNode().getElementById(id)).filter(Boolean);

const isDisabled = element => is(element, ':disabled') || !!flatClosest(element, node =>
  is(node, 'button:disabled') || node.getAttribute('aria-disabled') === 'true');

// A state as ARIA spells it.
function stateOf(element, name) {
  const stated = element.getAttribute(`aria-${name}`);
  if (name === 'disabled') return `${isDisabled(element)}`;
  if (name === 'level') return stated ?? /^h(\d)$/.exec(element.localName)?.[1];
  if (name === 'checked' && is(element, 'input:is([type=checkbox], [type=radio])')) {
    return element.indeterminate ? 'mixed' : `${element.checked}`;
  }
  if (name === 'selected' && element.localName === 'option') return `${element.selected}`;
  return stated ?? (name === 'expanded' ? undefined : 'false');
}
