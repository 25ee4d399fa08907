// electron-builder's own deb target needs a download from GitHub, a home page and an e-mail address.
import { execFileSync } from 'node:child_process';
import { chmod, cp, mkdir, mkdtempDisposable, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { run } from '../steps.ts';
import { APP_PACKAGES } from '../system-packages.ts';
import { ICON } from './config.ts';

export const APP_FOLDER = '/opt/Flotilla';
export const MENU_ENTRY = `/usr/share/applications/${manifest.desktopName}`;
const SUMMARY = 'Control plane for AI agents';
/** Where users may not make namespaces, as on Ubuntu, Chromium's sandbox needs a setuid helper. */
const SANDBOX_MODE = 0o4755;

/** Where the package for this machine is written. */
export function debFile(): string {
  return join('dist', `${manifest.name}_${debVersion()}_${architecture()}.deb`);
}

/** Wraps the folder that electron-builder has packed. */
export async function buildDeb(packedApp: string): Promise<void> {
  await using staging = await mkdtempDisposable(join(tmpdir(), 'flotilla-deb-'));
  const root = staging.path;
  const place = async (path: string): Promise<string> => {
    await mkdir(join(root, dirname(path)), { recursive: true });
    return join(root, path);
  };

  await cp(packedApp, await place(APP_FOLDER), { recursive: true, verbatimSymlinks: true });
  await cp(ICON, await place('/usr/share/icons/hicolor/512x512/apps/flotilla.png'));
  await symlink(`${APP_FOLDER}/resources/bin/flotilla`, await place('/usr/bin/flotilla'));
  await writeFile(await place(MENU_ENTRY), menuEntry());
  await writeFile(await place('/DEBIAN/control'), control(kibibytesIn(root)));

  // Whatever the builder's umask was.
  await run('chmod', '-R', 'u=rwX,go=rX', root);
  await chmod(join(root, APP_FOLDER, 'chrome-sandbox'), SANDBOX_MODE);
  await run('dpkg-deb', '--root-owner-group', '-Zzstd', '-z12', '--build', root, debFile());
}

function menuEntry(): string {
  return `[Desktop Entry]
Type=Application
Name=${manifest.productName}
Comment=${SUMMARY}
Exec=${APP_FOLDER}/flotilla
Icon=flotilla
Categories=Development;
StartupWMClass=flotilla
`;
}

function control(installedSize: number): string {
  // On Ubuntu the old name alone would be met by an OSS emulation that Electron cannot use.
  const depends = APP_PACKAGES.join(', ').replace('libasound2', 'libasound2t64 | libasound2');
  return `Package: ${manifest.name}
Version: ${debVersion()}
Architecture: ${architecture()}
Maintainer: The Flotilla project
Section: devel
Priority: optional
Installed-Size: ${installedSize}
Depends: ${depends}
Recommends: git, gnome-keyring, xdg-utils
Description: ${SUMMARY}
 ${manifest.description}
`;
}

/** To dpkg, a tilde marks a version that comes before its release. */
function debVersion(): string {
  return manifest.version.replaceAll('-', '~');
}

function architecture(): string {
  return execFileSync('dpkg', ['--print-architecture'], { encoding: 'utf8' }).trim();
}

function kibibytesIn(folder: string): number {
  return parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' }));
}
