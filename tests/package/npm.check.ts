import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { packageRoot } from '../../src-main/base/programs.ts';
import { startDesktopSession } from '../support/desktop-session.ts';
import { temporaryHome } from '../support/desktop.ts';
import { output, startFlotilla } from './running.ts';

const TSC = join(packageRoot, 'node_modules/typescript/bin/tsc');
const TSC_FLAGS = ['--strict', '--noEmit', '--module', 'nodenext'];
/** It compiles only if the types are there: without them, nothing would be an error. */
const CLIENT_SCRIPT = `import { joinAsWorker, type WorkerOptions } from 'flotilla/client';
// @ts-expect-error
const wrong: WorkerOptions = { capacity: 'many' };
console.log(typeof joinAsWorker);
`;

const outside = mkdtempSync(join(tmpdir(), 'flotilla-npm-'));
const cache = join(outside, 'cache');
const tarball = join(outside, `flotilla-${manifest.version}.tgz`);
/** What is committed, and not the work tree. */
const gitUrl = `git+${pathToFileURL(packageRoot).href}`;
// What `npm run` has added would lead back into the checkout.
const PATH = process.env.PATH?.split(':').filter((folder) => !folder.includes('node_modules'));
const env = { ...process.env, PATH: PATH?.join(':'), XDG_CACHE_HOME: cache };

beforeAll(() => output(['npm', 'pack', '--pack-destination', outside], { cwd: packageRoot }));
afterAll(() => rmSync(outside, { recursive: true, force: true }));

describe.each([
  { name: 'tarball', source: tarball, global: false },
  { name: 'tarball-global', source: tarball, global: true },
  { name: 'git', source: gitUrl, global: false },
  { name: 'git-global', source: gitUrl, global: true },
])('npm install: $name', ({ name, source, global }) => {
  const cwd = join(outside, name);
  const flotilla = join(cwd, global ? 'bin' : 'node_modules/.bin', 'flotilla');

  beforeAll(async () => {
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
    const where = global ? ['--global', '--install-links', '--prefix', cwd] : [];
    await output(['npm', 'install', ...where, '--allow-git=root', source], { cwd, env });
  });

  test('`flotilla serve` runs the demo, and nothing of Electron is fetched', async () => {
    using home = temporaryHome();
    const XDG_CACHE_HOME = join(cwd, 'cache');
    const place = { cwd, home, env: { ...env, XDG_CACHE_HOME, FLOTILLA_HOME: home.root } };
    await using fleet = await startFlotilla([flotilla, 'serve'], place);
    await fleet.api('/demo/start', {});
    await expect
      .poll(() => fleet.api('/sessions'))
      .toMatchObject({ items: [{ state: 'paused', held: [{}] }] });

    expect(await output(['find', cwd, '-path', '*/node_modules/electron'])).toBe('');
    expect(existsSync(XDG_CACHE_HOME)).toBe(false);
  });

  test('`flotilla` opens the window, and reaches the keychain', async () => {
    using home = temporaryHome();
    await using desktop = await startDesktopSession();
    const { DISPLAY, DBUS_SESSION_BUS_ADDRESS, SHELL } = desktop.env;
    const atDesktop = {
      ...env,
      DISPLAY,
      DBUS_SESSION_BUS_ADDRESS,
      SHELL,
      FLOTILLA_HOME: home.root,
    };
    await using app = await startFlotilla([flotilla], { cwd, home, env: atDesktop });
    await desktop.findWindow('--name', '^Flotilla$');
    expect(await app.api('/status')).toMatchObject({ keychain: { available: true } });
  });

  test.skipIf(global)('`flotilla/client` loads, and has its types', async () => {
    const script = join(cwd, 'worker.ts');
    writeFileSync(script, CLIENT_SCRIPT);
    await output([process.execPath, TSC, ...TSC_FLAGS, script], { cwd });
    expect(await output([process.execPath, script], { cwd })).toBe('function');
  });
});

test('a global install from git, which npm would botch, says what to add', async () => {
  const install = [
    'npm',
    'install',
    '--allow-git=root',
    '--global',
    '--prefix',
    join(outside, 'botched'),
    gitUrl,
  ];
  await expect(output(install, { cwd: outside, env })).rejects.toThrow('needs --install-links');
});
