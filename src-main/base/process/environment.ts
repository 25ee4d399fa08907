import { delimiter } from 'node:path';
import type { Clock } from '../clock.ts';
import type { Log } from '../log.ts';
import { loginVariables } from './login-shell.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** What a child inherits. Nothing here is a key, so no stray key can change who pays. */
const INHERITED = [
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|TMPDIR|TMP|TEMP)$/i,
  /^(LANG|LANGUAGE|LC_\w+)$/,
  /^(HTTP|HTTPS|ALL|NO)_PROXY$/i,
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE|GIT_SSL_CAINFO)$/,
  /^(SSH_AUTH_SOCK|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_\w+)$/,
  /^(SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERNAME|USERPROFILE|HOMEDRIVE|HOMEPATH)$/i,
  /^(APPDATA|LOCALAPPDATA|PROGRAMDATA|PROGRAMFILES(\(X86\))?)$/i,
];

export function inheritable(env: Environment, also: readonly RegExp[] = []): Environment {
  const allowed = [...INHERITED, ...also];
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => allowed.some((pattern) => pattern.test(name))),
  );
}

/** An app started from a dock lacks what the user's profile sets up, above all its PATH. */
export async function userEnvironment(clock: Clock, log: Log): Promise<Environment> {
  if (process.platform === 'win32') return { ...process.env, PATH: process.env.PATH };
  const login = await loginVariables(clock).catch((error: unknown) => {
    log.warn({ err: error }, "Going on without the login shell's PATH");
    return undefined;
  });
  return { ...login, ...process.env, PATH: mergePaths(process.env.PATH, login?.PATH) };
}

/** Folders that only Flotilla's own PATH has were put there on purpose, so they come first. */
function mergePaths(own = '', login = ''): string {
  const loginFolders = login.split(delimiter);
  const extras = own.split(delimiter).filter((folder) => !loginFolders.includes(folder));
  return [...extras, ...loginFolders].filter(Boolean).join(delimiter);
}
