#!/usr/bin/env node
// JavaScript, because it must run under a Node that is too old for the rest of Flotilla.
import { existsSync } from 'node:fs';
import { supportedNode } from './bootstrap/node.js';
import { dieWithRelay, relay } from './bootstrap/relay.js';

const cli = new URL('../out/main/cli.js', import.meta.url);
const node = supportedNode();

if (node !== process.execPath) {
  process.exitCode = await relay(node, process.argv.slice(1), { tied: true });
} else if (existsSync(cli)) {
  dieWithRelay();
  await import(cli.href);
} else {
  console.error('Flotilla is not built yet. Run `npm run build` in its folder.');
  process.exitCode = 1;
}
