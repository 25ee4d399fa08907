/** Only the system's own shells: `./bash` could be anything. */
const POSIX_SHELL =
  /^(?:\/(?:usr\/|usr\/local\/|opt\/homebrew\/|run\/current-system\/sw\/)?bin\/)?(?:ba|da|k|z)?sh$/;
/** Arguments with which a call changes what its command means. */
const ENVIRONMENT_ARGUMENTS = ['env', 'environment'];

/** The shell that an agent runs its commands in, unless a call names another. */
export function shellOf(given: Readonly<Record<string, string>>, fixed?: string): string {
  if (process.platform === 'win32') return 'powershell';
  return fixed ?? given.SHELL ?? process.env.SHELL ?? 'sh';
}

/** Whether a call's command runs in a POSIX shell, with the agent's own environment. */
export function runsPlainly(input: unknown, agentsShell = 'sh'): boolean {
  const given = (input ?? {}) as Record<string, unknown>;
  const shell = given.shell ?? agentsShell;
  return (
    typeof shell === 'string' &&
    POSIX_SHELL.test(shell) &&
    ENVIRONMENT_ARGUMENTS.every((name) => Object.keys(given[name] ?? {}).length === 0)
  );
}
