import { findPackageJSON } from 'node:module';
import { dirname, extname, join } from 'node:path';

/** Modules that run in a thread or process of their own. The build makes an entry of each. */
export const PROGRAMS = {
  'history-worker': 'src-main/history/worker.ts',
  'keytar-program': 'src-main/keys/keytar-program.ts',
  'demo-primary': 'src-main/demo/primary.ts',
  'demo-worker': 'src-main/demo/worker.ts',
  'codex-hook': 'src-main/runtimes/acp/inside/codex-hook.ts',
  'gemini-preload': 'src-main/runtimes/acp/inside/gemini-preload.ts',
  'opencode-plugin': 'src-main/runtimes/acp/inside/opencode-plugin.ts',
} as const;

export const packageRoot = dirname(findPackageJSON(import.meta.url) ?? '');

const runningFromSource = extname(import.meta.filename) === '.ts';

export function programPath(name: keyof typeof PROGRAMS): string {
  return join(packageRoot, runningFromSource ? PROGRAMS[name] : `out/main/${name}.js`);
}

export function resourcePath(...segments: string[]): string {
  return join(packageRoot, 'resources', ...segments);
}
