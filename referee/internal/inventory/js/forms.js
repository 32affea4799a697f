// Tells which controls are sent together. Many applications have no form element, so there nearness decides.

const MOST_BUTTONS_BESIDE = 3;
const MOST_SIGN_IN_FIELDS = 3;

const formElementOf = element => (is(element, 'input, select, textarea, button') ? element.form : closest(element, 'form'));

// The smallest element around a field that has a button too, unless it has so many that it is a whole page.
function areaAround(field, buttons) {
  for (let outer = parentAcrossRoots(field); outer && !is(outer, 'html'); outer = parentAcrossRoots(outer)) {
    const inside = buttons.filter(button => holds(outer, button) && itemAround(button) === itemAround(field));
    if (inside.length) return inside.length <= MOST_BUTTONS_BESIDE ? outer : field;
    if (is(outer, `${SITE_FRAME}, ${DIALOG}`)) break;
  }
  return field;
}

function describeForm(area, members) {
  const isElement = is(area, 'form');
  const texts = members.filter(({ type }) => type === 'field');
  const isForSearch = ({ element, name }) => element.type === 'search' || /^(q|query|search|keywords?)$/.test(element.name) || /search|filter/i.test(name);
  const action = isElement && area.getAttribute('action');
  const posts = isElement && area.getAttribute('method')?.toLowerCase() === 'post';
  return { action: action ? URL.parse(action, document.baseURI)?.href ?? '' : '', posts, searches: !posts && texts.length === 1 && isForSearch(texts[0]) };
}

// Returns the forms, and for each control the number of its form.
function groupIntoForms(controls) {
  const loose = controls.filter(({ element }) => !formElementOf(element));
  // A button is often switched off until its fields are filled.
  const buttons = stock.elements.filter(element => knownRole(element) === 'button' && !formElementOf(element) && isVisible(element));
  const areas = [...new Set(loose.filter(({ type }) => type === 'field').map(({ element }) => areaAround(element, buttons)))];
  const areaOf = ({ element, type }) => {
    if (type === 'link' || type === 'clickable' || type === 'header') return null;
    const isPart = area => holds(area, element) && (area === element || !itemAround(element) || type !== 'button' || holds(itemAround(element), area));
    return formElementOf(element) ?? flatClosest(element, outer => areas.includes(outer) && isPart(outer));
  };
  const members = Map.groupBy(controls, areaOf);
  members.delete(null);
  const order = [...members.keys()];
  return {
    forms: order.map(area => describeForm(area, members.get(area))),
    numberOf: control => order.findIndex(area => members.get(area).includes(control)) + 1,
  };
}

// A page that changes a password, or has a small box for one beside its content, is no sign-in page.
function isSignInPage(controls) {
  const fields = controls.filter(({ element, type }) => type === 'field' && element.type !== 'search');
  const passwords = fields.filter(({ element }) => element.type === 'password');
  const others = controls.filter(({ element, type }) => type !== 'field' && !closest(element, SITE_FRAME));
  return passwords.length === 1 && !is(passwords[0].element, '[autocomplete=new-password]') && fields.length <= MOST_SIGN_IN_FIELDS
    && !closest(passwords[0].element, SITE_FRAME) && others.length <= 12;
}
