// Packs the build into dist/, in the formats named or else in this platform's first.
import { build, Platform } from 'electron-builder';
import { builderConfig } from './config.ts';
import { buildDeb } from './deb.ts';

const FORMATS: Partial<Record<NodeJS.Platform, string[]>> = {
  linux: ['deb', 'AppImage'],
  darwin: ['dmg'],
  win32: ['nsis'],
};

const offered = FORMATS[process.platform] ?? [];
const named = process.argv.slice(2);
if (named.some((format) => !offered.includes(format))) {
  console.error(`On ${process.platform} the formats are: ${offered.join(', ')}`);
  process.exit(1);
}
const formats = named.length > 0 ? named : offered.slice(0, 1);

let packedApp = '';
await build({
  // A deb starts as a plain folder.
  targets: Platform.current().createTarget(formats.map((it) => (it === 'deb' ? 'dir' : it))),
  publish: 'never',
  config: { ...builderConfig(), afterPack: ({ appOutDir }) => void (packedApp = appOutDir) },
});
if (formats.includes('deb')) await buildDeb(packedApp);
