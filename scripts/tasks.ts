// What each npm script does. It may run before any dependency is installed, so it imports none.
import { hasDisplay } from '../src-main/cli/display.ts';
import { electronProgram } from '../src-main/cli/electron-runtime.ts';
import { node, tool } from './steps.ts';
import { APP_PACKAGES, installSystemPackages, TEST_PACKAGES } from './system-packages.ts';

type Task = (...args: string[]) => Promise<void>;

const SOURCE_FOLDERS = ['src-main', 'src-preload', 'src-renderer', 'src-client', 'bin'];

const build: Task = async (...args) => {
  await tool('electron-vite', 'electron-vite', 'build', ...args);
  await tool('typescript', 'tsc', '--project', 'src-client', '--noCheck');
};
const buildQuietly: Task = () => build('--logLevel', 'warn');

const start: Task = async (...args) => {
  await buildQuietly();
  if (hasDisplay(process.env)) {
    await installSystemPackages(APP_PACKAGES);
    await node('bin/flotilla.js', ...args);
  } else {
    console.error('There is no display, so Flotilla serves without a window.');
    await node('bin/flotilla.js', 'serve', ...args);
  }
};

const test: Task = async (...args) => {
  await installSystemPackages(TEST_PACKAGES);
  electronProgram();
  await buildQuietly();
  await tool('vitest', 'vitest', 'run', ...args);
};

const dist: Task = async (...formats) => {
  await buildQuietly();
  await node('scripts/packaging/pack.ts', ...formats);
};

const testPackage: Task = async (...args) => {
  await installSystemPackages([...TEST_PACKAGES, 'desktop-file-utils']);
  await dist('deb');
  await node('tests/package/run.ts', ...args);
};

const bench: Task = async (...args) => {
  await installSystemPackages(TEST_PACKAGES);
  await buildQuietly();
  await node('bench/run.ts', ...args);
};

const soak: Task = async (...args) => {
  await installSystemPackages(TEST_PACKAGES);
  await buildQuietly();
  await node('soak/run.ts', ...args);
};

const lint: Task = async () => {
  await tool('prettier', 'prettier', '--check', '.');
  await tool('eslint', 'eslint', '--max-warnings', '0', '.');
};

const check: Task = async () => {
  for (const project of ['.', 'src-preload', 'tests']) {
    await tool('typescript', 'tsc', '--project', project);
  }
  await tool('svelte-check', 'svelte-check', '--workspace', 'src-renderer', '--fail-on-warnings');
  await tool('dependency-cruiser', 'depcruise', ...SOURCE_FOLDERS);
  await tool('knip', 'knip');
};

const format: Task = () => tool('prettier', 'prettier', '--write', '--log-level', 'warn', '.');
const icons: Task = () => node('scripts/draw-icons.ts');

export const TASKS: Partial<Record<string, Task>> = {
  start,
  build,
  test,
  'test:package': testPackage,
  dist,
  // npm runs this before it packs, and to install from git.
  prepare: buildQuietly,
  bench,
  soak,
  lint,
  check,
  format,
  icons,
};
