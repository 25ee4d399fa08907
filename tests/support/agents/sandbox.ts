import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { onTestFinished, vi } from 'vitest';

export const silentLog = pino({ level: 'silent' });

/** A folder for one test, which is also its HOME: no profile of the real user is read. */
export function sandbox() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'flotilla-agent-')));
  vi.stubEnv('HOME', folder);
  vi.stubEnv('SHELL', '/bin/bash');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}
