import { resolve } from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import { PROGRAMS } from './src-main/base/programs.ts';

// The build also runs in Electron 41, which stands in where the download fails, and has Node 24.
const NODE_TARGET = 'node24';
const BROWSER_TARGET = 'chrome146';

/** All but package.json's `dependencies` is bundled, which starts sooner and installs smaller. */
const license = { fileName: 'third-party-licenses.md' };

export default defineConfig({
  main: {
    build: {
      target: NODE_TARGET,
      license,
      rolldownOptions: {
        input: { index: 'src-main/index.ts', cli: 'src-main/cli.ts', ...PROGRAMS },
      },
    },
  },
  preload: {
    build: {
      target: NODE_TARGET,
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { input: 'src-preload/index.ts', output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [svelte({ configFile: resolve('svelte.config.js') })],
    // As modules, so that a worker can load its parts on demand.
    worker: { format: 'es' },
    build: {
      target: BROWSER_TARGET,
      minify: true,
      license,
      // The content policy allows no font from a `data:` address.
      assetsInlineLimit: 0,
      rolldownOptions: { input: resolve('src-renderer/index.html') },
    },
  },
});
