import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Configuration } from 'electron-builder';
import { electronProgram } from '../../src-main/cli/electron-runtime.ts';
import { APP_ID } from '../../src-main/desktop/app-id.ts';

export const ICON = 'resources/icons/app.png';

const FUSES: Configuration['electronFuses'] = {
  // Adapters, npm, hooks, the keychain's helper and the command all run on this Electron, as Node.
  runAsNode: true,
  // Turning this off also drops NODE_EXTRA_CA_CERTS, which they need behind a company's proxy.
  enableNodeOptionsEnvironmentVariable: true,
  // The page has no cookies, and with this on, a keychain that does not answer holds up the start.
  enableCookieEncryption: false,
  enableNodeCliInspectArguments: false,
  enableEmbeddedAsarIntegrityValidation: true,
  onlyLoadAppFromAsar: true,
  grantFileProtocolExtraPrivileges: false,
  // Apple silicon does not run a program whose bytes have changed since it was signed.
  resetAdHocDarwinSignature: true,
};

/** How electron-builder packs the app, for the platform and processor that it runs on. */
export function builderConfig(): Configuration {
  const launcher = process.platform === 'win32' ? 'flotilla.cmd' : 'flotilla';
  return {
    appId: APP_ID,
    icon: ICON,
    artifactName: '${name}-${version}-${arch}.${ext}',
    publish: null,
    ...(process.platform === 'linux' && installedElectron()),
    electronFuses: FUSES,
    files: [
      'out/{main,preload,renderer}/**',
      'bin/packaged/main.js',
      '!**/*.{map,d.mts,d.cts}',
      '!node_modules/npm/{docs,man}',
      '!node_modules/keytar/{build,src}',
      `!node_modules/keytar/prebuilds/!(${process.platform}-${process.arch})`,
    ],
    // OpenCode loads its plug-in itself, and cannot see into the archive.
    asarUnpack: ['out/main/opencode-plugin.js', 'out/main/chunks/ask-gate-*.js'],
    extraResources: [
      // Not among `files`, from which every package-lock.json is left out.
      { from: 'resources', to: 'app.asar.unpacked/resources' },
      { from: `bin/packaged/${launcher}`, to: `bin/${launcher}` },
    ],
    // keytar comes built, for an interface that Node and Electron share.
    npmRebuild: false,
    linux: { category: 'Development', syncDesktopName: true },
    // The default is --no-sandbox.
    appImage: { executableArgs: [] },
    mac: { category: 'public.app-category.developer-tools' },
    nsis: { oneClick: true, perMachine: false },
  };
}

/** The Electron that the tests ran on, which comes from conda-forge where GitHub is out of reach. */
function installedElectron(): Configuration {
  const electronDist = dirname(electronProgram());
  return {
    electronDist,
    electronVersion: readFileSync(join(electronDist, 'version'), 'utf8').trim(),
    afterExtract: ({ appOutDir }) => rm(join(appOutDir, 'resources', 'default_app.asar')),
  };
}
