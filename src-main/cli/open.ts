import { isPackaged, packageRoot } from '../base/programs.ts';
import { Refusal } from '../base/refusal.ts';
import { hasDisplay } from './display.ts';
import { electronProgram, sandboxFlags } from './electron-runtime.ts';
import { relay } from './relay.ts';

/** Runs the desktop app until it quits, and takes on its exit code. */
export async function openApp({ port }: { readonly port?: number } = {}): Promise<void> {
  if (!hasDisplay(process.env)) {
    throw new Refusal('unavailable', 'There is no display. `flotilla serve` needs none.');
  }
  // Terminals inside Electron-based editors may set this, and it would turn the app into Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  const portFlags = port === undefined ? [] : [`--port=${port}`];
  const flags = [...sandboxFlags(), ...portFlags];
  process.exitCode = await (isPackaged
    ? relay(process.execPath, flags)
    : relay(electronProgram(), [packageRoot, ...flags]));
}
