/** The main process from top to bottom. A layer imports only from itself and those below. */
const LAYERS = [
  ['desktop', 'cli', 'http', 'wire', 'tools', 'rituals', 'demo'],
  ['api', 'runtimes'],
  ['sessions'],
  ['gate'],
  ['plane'],
  ['base'],
];
const STORES = ['registry', 'history', 'keys', 'threads'];
const ENTRIES = '^src-main/[^/]+\\.ts$';

/** @param {string[]} folders */
const inMain = (folders) => `^src-main/(${folders.join('|')})/`;

/** @type {import('dependency-cruiser').IRegularForbiddenRuleType[]} */
const RULES = [
  ...LAYERS.map((layer, depth) => ({
    name: 'imports-point-down',
    from: { path: inMain(layer) },
    to: { path: [ENTRIES, ...LAYERS.slice(0, depth).map(inMain)] },
  })),
  {
    name: 'every-folder-has-a-layer',
    from: { path: '^src-main/' },
    to: { path: '^src-main/', pathNot: [ENTRIES, inMain([...LAYERS.flat(), ...STORES])] },
  },
  {
    name: 'stores-are-passed-in',
    from: { path: inMain(LAYERS.flat()) },
    to: { path: inMain(STORES), dependencyTypesNot: ['type-only'] },
  },
  {
    name: 'stores-know-no-way-in',
    from: { path: inMain(STORES) },
    to: { path: [ENTRIES, ...LAYERS.slice(0, 2).map(inMain)] },
  },
  {
    name: 'only-desktop-imports-electron',
    from: { pathNot: [inMain(['desktop']), '^src-preload/'] },
    to: { path: '(^|/)node_modules/electron(-store)?/' },
  },
  {
    name: 'only-the-app-loads-desktop',
    from: { pathNot: [inMain(['desktop']), '^src-main/index\\.ts$'] },
    to: { path: inMain(['desktop']) },
  },
  {
    name: 'page-imports-only-the-api',
    from: { path: '^src-(renderer|preload)/' },
    to: { path: '^src-main/', pathNot: inMain(['api']) },
  },
  {
    name: 'page-imports-only-types',
    from: { path: '^src-(renderer|preload)/' },
    to: { path: inMain(['api']), dependencyTypesNot: ['type-only'] },
  },
  {
    name: 'main-imports-no-page-or-test',
    from: { path: '^src-main/' },
    to: { path: '^(src-renderer|src-preload|tests|scripts|bench|soak)/' },
  },
  {
    name: 'client-stands-alone',
    from: { path: '^src-client/' },
    to: { pathNot: ['^src-client/', '(^|/)node_modules/ws/'], dependencyTypesNot: ['core'] },
  },
  {
    name: 'client-is-used-by-its-index',
    from: { pathNot: '^src-client/' },
    to: { path: '^src-client/', pathNot: '/index\\.ts$' },
  },
  {
    name: 'no-cycles',
    from: { path: '\\.ts$' },
    to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
  },
];

/** @type {import('dependency-cruiser').IConfiguration} */
export default {
  forbidden: RULES.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'node', 'svelte', 'default'],
    },
  },
};
