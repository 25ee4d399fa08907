import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src-main/base/programs.ts';

// Each wait inside it has its own limit, and says what it waited for.
test('one round of the soak breaks no promise', { timeout: 600_000 }, async () => {
  const args = [join(packageRoot, 'soak/run.ts'), '--minutes', '0.08', '--seed', '1'];
  const soak = spawn(process.execPath, args);
  onTestFinished(() => void soak.kill());
  let output = '';
  for (const stream of [soak.stdout, soak.stderr])
    stream.on('data', (data: Buffer) => (output += data.toString()));
  await once(soak, 'close');
  expect(soak.exitCode, output).toBe(0);
  expect(output).toMatch(/^\| Flotilla is killed +\| 1 /m);
});
