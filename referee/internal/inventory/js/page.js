// The command that takes a page's inventory.

function describePage(testID) {
  takeStock(testID);
  const controls = usableControls();
  const { forms, numberOf } = groupIntoForms(controls);
  return {
    shape: shapeOfPage(stock.elements), stored: digest(storedState()), language: languageOf(document.body), signIn: isSignInPage(controls),
    controls: controls.map(control => describeControl(control, numberOf(control))), forms, lists: describeLists(), ...describeHeadline(),
  };
}

// A page that cannot be described still has its links and its signals.
commands.inventory = (_, { attribute }) => {
  try {
    return document.body ? describePage(attribute) : {};
  } catch (thrown) {
    return { failure: String(thrown).toWellFormed() };
  }
};
