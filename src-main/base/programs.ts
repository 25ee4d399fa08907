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

/** In an installed app the root is an archive, into which only Electron can see. */
export const isPackaged = extname(packageRoot) === '.asar';
const rootOnDisk = isPackaged ? `${packageRoot}.unpacked` : packageRoot;

const runningFromSource = extname(import.meta.filename) === '.ts';

export function programPath(name: keyof typeof PROGRAMS): string {
  // OpenCode loads its plug-in itself. Flotilla's own runtime runs the rest.
  const root = name === 'opencode-plugin' ? rootOnDisk : packageRoot;
  return join(root, runningFromSource ? PROGRAMS[name] : `out/main/${name}.js`);
}

export function resourcePath(...segments: string[]): string {
  return join(rootOnDisk, 'resources', ...segments);
}

/** The npm that Flotilla carries, since the machine may have none. */
export function npmPath(): string {
  return join(dirname(findPackageJSON('npm', import.meta.url) ?? ''), 'bin', 'npm-cli.js');
}
