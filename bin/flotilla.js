#!/usr/bin/env node
// JavaScript, because Node runs no TypeScript under node_modules, where npm installs this.
import { existsSync } from 'node:fs';

const cli = new URL('../out/main/cli.js', import.meta.url);

if (existsSync(cli)) {
  await import(cli.href);
} else {
  console.error('Flotilla is not built yet. Run `npm run build` in its folder.');
  process.exitCode = 1;
}
