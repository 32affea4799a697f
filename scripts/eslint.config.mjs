// What `make lint` holds JavaScript to. Paths start at the repository's root.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(new URL('node/', import.meta.url));
const js = require('@eslint/js');
const globals = require('globals');
const { parse } = require('espree');
const { analyze } = require('eslint-scope');

const unlinted = [
  'cmd/referee/shop/static/{calculator,delivery,listing,widget}.js',
  'referee/condition/javascript.js',
  'referee/convert/playwright.js',
  'referee/convert/testdata/{playwright.config,puppeteer}.js',
  'referee/replay/bench/{playwright.config,sort.spec}.js',
  'referee/replay/js/{aria,commands,controls,links,outline,pointer,query,quota,reading,structure,tracker,visibility}.js',
  'scripts/third-party-hosts.mjs',
  'static/assets/{keys,live,referee}.js',
  'static/assets/vendor/htmx.min.js',
  'web/browsertest/testdata/axe.min.js',
];

const filesIn = (folder, pattern) => readdirSync(folder).filter(name => pattern.test(name)).map(name => `${folder}/${name}`);

// The names that a script declares at its top, and those that it takes from elsewhere.
function namesOf(file) {
  try {
    const tree = parse(readFileSync(file, 'utf8'), { ecmaVersion: 'latest', range: true });
    const { variables, through } = analyze(tree, { ecmaVersion: 2022 }).globalScope;
    return { file, declares: variables.map(({ name }) => name), takes: through.map(({ identifier }) => identifier.name) };
  } catch {
    // ESLint reports the syntax error itself.
    return { file, declares: [], takes: [] };
  }
}

// Configures scripts that are joined into one. Each may use what the others, and `given`, declare, and may not
// declare it again. A declaration counts as used if another script or one of the `callers` names it.
function oneScope(files, { environment, given = [], callers = [] }) {
  const scripts = files.map(namesOf);
  const called = callers.flatMap(file => readFileSync(file, 'utf8').match(/\w+/g) ?? []);
  return scripts.map(({ file, declares }) => {
    const others = scripts.filter(other => other.file !== file);
    const theirs = others.flatMap(other => other.declares);
    const taken = new Set([...called, ...others.flatMap(other => other.takes)]);
    const exported = declares.filter(name => taken.has(name)).join('|').replaceAll('$', '\\$');
    const shared = [...given.flatMap(other => namesOf(other).declares), ...theirs];
    const names = { ...environment, ...Object.fromEntries(shared.map(name => [name, 'writable'])) };
    // A script's own declaration may take the name of a global, as it does in the joined scope.
    for (const name of declares) if (!theirs.includes(name)) delete names[name];
    return {
      files: [file],
      languageOptions: { sourceType: 'script', globals: names },
      rules: { 'no-unused-vars': ['error', { varsIgnorePattern: `^(${exported})$` }] },
    };
  });
}

const replayScripts = filesIn('referee/replay/js', /\.js$/);
const inPagesWorld = replayScripts.filter(file => /\/(tracker|quota|clock|hooks)\.js$/.test(file));
const inOurWorld = replayScripts.filter(file => !inPagesWorld.includes(file));
const inventoryScripts = filesIn('referee/internal/inventory/js', /\.js$/);
const exportCode = filesIn('referee/convert', /(?<!_test)\.go$/);
const exportHelpers = filesIn('referee/convert', /\.js$/);

export default [
  { ignores: [...unlinted, 'bin/', 'dist/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { ignores: [...replayScripts, ...inventoryScripts, ...exportHelpers], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  ...oneScope(inPagesWorld, { environment: globals.browser, callers: filesIn('referee/replay', /(?<!_test)\.go$/) }),
  ...oneScope(inOurWorld, { environment: globals.browser, callers: [...exportHelpers, ...inventoryScripts] }),
  ...oneScope(inventoryScripts, { environment: globals.browser, given: inOurWorld }),
  ...oneScope(exportHelpers, {
    environment: { ...globals.browser, ...globals.node, expect: 'readonly', test: 'readonly' },
    given: [...inOurWorld, 'referee/condition/javascript.js'],
    callers: exportCode,
  }),
];
