import { expect, test } from 'vitest';
import { refusal, start } from './cli.ts';

test('an older Node is told which one Flotilla needs', async () => {
  const pretend = "Object.defineProperty(process.versions,'node',{value:'24.16.0'})";
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${pretend}` };
  expect(await start(['--version'], { env }).ended).toEqual(refusal('needs Node 26'));
});
