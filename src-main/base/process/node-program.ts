const FORGET_ELECTRON = 'data:text/javascript,delete process.env.ELECTRON_RUN_AS_NODE';

/**
 * Runs a script on the Node that runs Flotilla, which in the app is Electron's. The switch for
 * that is dropped at once: in an agent's shell it would break every Electron program.
 */
export function nodeProgram(
  script: string,
  ...args: string[]
): { command: string[]; env: Record<string, string> } {
  return {
    command: [process.execPath, '--import', FORGET_ELECTRON, script, ...args],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
}
