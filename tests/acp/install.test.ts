import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { resourcePath } from '../../src-main/base/programs.ts';
import { PRESET_NAMES } from '../../src-main/runtimes/acp/presets/index.ts';
import { sandbox } from '../support/agents/sandbox.ts';
import { openRuntime } from './harness.ts';

test.each(PRESET_NAMES)('every package of %s is pinned by its hash, and to no host', (name) => {
  const text = readFileSync(resourcePath('adapters', name, 'package-lock.json'), 'utf8');
  const { packages } = JSON.parse(text) as { packages: Record<string, { integrity?: string }> };
  expect(Object.keys(packages).filter((path) => !packages[path]?.integrity)).toEqual(['']);
  expect(text).not.toContain('"resolved"');
});

async function useRegistry(registry: Server, root: string) {
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  const { port } = registry.address() as AddressInfo;
  vi.stubEnv('npm_config_registry', `http://127.0.0.1:${port}/`);
  vi.stubEnv('npm_config_cache', join(root, 'cache'));
  vi.stubEnv('npm_config_userconfig', join(root, '.npmrc'));
  vi.stubEnv('no_proxy', '127.0.0.1');
  return port;
}

test("a failed install uses the user's registry, says why, and leaves nothing", async () => {
  const root = sandbox();
  await using registry = createServer((_request, response) => response.writeHead(404).end());
  const port = await useRegistry(registry, root);
  await using opened = openRuntime(root);
  const { runtime, bus } = opened;
  const changed = vi.fn();
  bus.on('preset.changed', changed);

  await expect(runtime.install('claude')).rejects.toThrow(`127.0.0.1:${port}`);
  expect((await runtime.presets())[0]).toMatchObject({
    installed: false,
    installing: undefined,
    error: expect.stringContaining('404'),
  });
  expect(changed).toHaveBeenCalledWith('claude');
  expect(readdirSync(join(root, 'adapters'))).toEqual([]);
  await expect(runtime.install('clod')).rejects.toThrow('Choose from: claude');
});

test('a quit ends an install that hangs, and leaves nothing', async () => {
  const root = sandbox();
  await using registry = createServer();
  await useRegistry(registry, root);
  await using opened = openRuntime(root);
  const failure = opened.runtime.install('claude').catch((error: unknown) => error);
  await once(registry, 'request');
  await opened.runtime[Symbol.asyncDispose]();
  expect(await failure).toBeInstanceOf(Error);
  expect(readdirSync(join(root, 'adapters'))).toEqual([]);
});
