/** An XDG desktop entry that runs `command` at login. */
export function autostartEntry(command: readonly string[]): string {
  const exec = command.map(asArgument).join(' ');
  return `[Desktop Entry]\nType=Application\nName=Flotilla\nExec=${exec}\n`;
}

/** Quoted as an argument, and then escaped again as a value. `%` would begin a field code. */
function asArgument(text: string): string {
  const quoted = `"${text.replace(/["`$\\]/g, '\\$&')}"`;
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
}
