#!/usr/bin/env node
// JavaScript, because Node runs no TypeScript under node_modules, where npm installs this.
import { existsSync } from 'node:fs';

const NODE_MAJOR = 26;
const cli = new URL('../out/main/cli.js', import.meta.url);

if (Number.parseInt(process.versions.node) < NODE_MAJOR) {
  console.error(`Flotilla needs Node ${NODE_MAJOR} or newer, and this is ${process.version}.`);
  process.exitCode = 1;
} else if (existsSync(cli)) {
  await import(cli.href);
} else {
  console.error('Flotilla is not built yet. Run `npm run build` in its folder.');
  process.exitCode = 1;
}
