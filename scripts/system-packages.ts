import { spawnSync } from 'node:child_process';
import { run, StepFailed } from './steps.ts';

/** What keytar and Electron link against. */
export const APP_PACKAGES = [
  'libsecret-1-0',
  'libgtk-3-0',
  'libnss3',
  'libasound2',
  'libgbm1',
  'libnotify4',
];

/** With these, tests make a desktop of their own: a display, a keychain, a tray and a mouse. */
export const TEST_PACKAGES = [
  ...APP_PACKAGES,
  'xvfb',
  'dbus',
  'gnome-keyring',
  'libsecret-tools',
  'trayer',
  'dunst',
  'xdotool',
  'fonts-dejavu-core',
  'iproute2',
  'procps',
  'bsdutils',
  'ripgrep',
  'nats-server',
  'openssl',
  'curl',
  'python3-websockets',
];

/** Installs what is missing when root; otherwise stops and gives the command. Debian only. */
export async function installSystemPackages(wanted: readonly string[]): Promise<void> {
  const missing = missingOf(wanted);
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0) {
    console.error(`System packages are missing. Run:\n  sudo apt-get install ${missing.join(' ')}`);
    throw new StepFailed(1);
  }
  console.error(`Installing system packages with apt-get: ${missing.join(' ')}`);
  process.env.DEBIAN_FRONTEND = 'noninteractive';
  await run('apt-get', 'update', '-qq');
  await run('apt-get', 'install', '-qq', '--yes', '--no-install-recommends', ...missing);
}

function missingOf(wanted: readonly string[]): string[] {
  // A renamed package, such as libasound2t64, still provides its old name.
  const format = '${db:Status-Status} ${Package} ${Provides}\n';
  const query = spawnSync('dpkg-query', ['--show', '--showformat', format], { encoding: 'utf8' });
  if (query.error || query.stdout === '') return [];
  const lines = query.stdout.split('\n').filter((line) => line.startsWith('installed '));
  const present = new Set(lines.flatMap((line) => line.split(/[ ,]/)));
  return wanted.filter((name) => !present.has(name));
}
