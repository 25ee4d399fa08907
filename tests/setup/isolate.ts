// Cuts every test, and whatever it starts, off from the user's files, display, keychain and fleet.
import { mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'flotilla-test-'));

// Installing an adapter or Electron needs the user's registry, and is quick only with their caches.
process.env.npm_config_userconfig ??= join(homedir(), '.npmrc');
process.env.npm_config_cache ??= join(homedir(), '.npm');
process.env.XDG_CACHE_HOME ??= join(homedir(), '.cache');
process.env.HOME = folder;
delete process.env.DISPLAY;
delete process.env.WAYLAND_DISPLAY;
delete process.env.FLOTILLA_ADMIN_KEY;
// Left unset, D-Bus would look for the user's session bus by itself.
process.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${join(folder, 'no-bus')}`;
process.env.XDG_RUNTIME_DIR = folder;
process.env.FLOTILLA_HOME = join(folder, 'home');

afterAll(() => {
  rmSync(folder, { recursive: true, force: true });
});
