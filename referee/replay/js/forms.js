// A form's fields hide its properties of the same name, as <input name="getAttribute"> does, and no script can undo
// that. So once a page has such a form, the DOM of our world hands out stand-ins for forms, and takes them back as
// arguments. A stand-in has a form's prototype and none of its fields. The page's own world is not touched.

const standInsByForm = new WeakMap();
const formsByStandIn = new WeakMap();
let formsHaveStandIns = false;

// Whatever may take a form, or give one.
const NEAR_FORMS = /^(EventTarget|Node|Element|CharacterData|Text|Document|DocumentFragment|ShadowRoot|HTML\w*Element|\w*Range|Selection|TreeWalker|XPathResult|(UI|Mouse|Focus|Submit|Keyframe)?(Event|Effect)|(Mutation|Intersection|Resize)(Observer|Record|ObserverEntry))$/;

const isForm = value => value instanceof HTMLFormElement && !formsByStandIn.has(value);

function handedOut(value) {
  if (isForm(value)) {
    if (!standInsByForm.has(value)) {
      standInsByForm.set(value, Object.create(HTMLFormElement.prototype));
      formsByStandIn.set(standInsByForm.get(value), value);
    }
    return standInsByForm.get(value);
  }
  const isList = value instanceof NodeList || value instanceof HTMLCollection || Array.isArray(value);
  return isList && Array.prototype.some.call(value, isForm) ? Array.from(value, handedOut) : value;
}

const takenBack = value => formsByStandIn.get(value) ?? value;

const withStandIns = native => function (...args) {
  return handedOut(Reflect.apply(native, takenBack(this), args.map(takenBack)));
};

// An image in a form hides a property as a field does.
function hasHidingField(root) {
  const isNamedSo = element => element.name in HTMLElement.prototype || element.id in HTMLElement.prototype;
  const hides = element => isNamedSo(element) && (element.form || closest(element, 'form'));
  return [...root.querySelectorAll('button, fieldset, img, input, object, output, select, textarea')].some(hides)
    || Array.prototype.some.call(root.querySelectorAll('*'), ({ shadowRoot }) => shadowRoot instanceof ShadowRoot && hasHidingField(shadowRoot));
}

// Call this before looking for elements. It changes nothing on a page whose forms hide nothing.
function guardAgainstForms() {
  if (formsHaveStandIns || !hasHidingField(document)) return;
  formsHaveStandIns = true;
  for (const type of Object.getOwnPropertyNames(globalThis).filter(name => NEAR_FORMS.test(name))) {
    const { prototype } = globalThis[type];
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (name === 'constructor' || !property.configurable) continue;
      for (const part of ['value', 'get', 'set']) if (typeof property[part] === 'function') property[part] = withStandIns(property[part]);
      Object.defineProperty(prototype, name, property);
    }
  }
  globalThis.getComputedStyle = withStandIns(getComputedStyle);
}
