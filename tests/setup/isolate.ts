// Cuts every test, and whatever it starts, off from the user's display, keychain and fleet.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'flotilla-test-'));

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
