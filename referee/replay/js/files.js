// Finds the file field of an upload: the step's own element, or the one behind a file chooser.

const isFileField = element => is(controlOf(element), 'input[type=file]');

let chooserField = null;

const uploadCommands = {
  // Says whether the match is a file field, which may be hidden. Anything else is left to be clicked.
  upload(parts, { files = [] }) {
    if (!some(parts, anyElement).some(isFileField)) {
      only(parts);
      return false;
    }
    upload(controlOf(only(parts, anyElement)), files);
    return true;
  },
  keepChooser(_, { input }) {
    chooserField = input;
  },
  answerChooser: (_, { files = [] }) => upload(chooserField, files),
};
