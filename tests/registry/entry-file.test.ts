import { expect, test } from 'vitest';
import { readEntry } from '../../src-main/registry/entry-file.ts';
import { rewrite } from '../../src-main/registry/rewrite.ts';
import { agentSchema } from '../../src-main/runtimes/agent-schema.ts';

const read = (text: string) => readEntry(text, 'coder', agentSchema);

test('text that looks like a number or a flag keeps its spelling, also through a save', () => {
  const text = [
    'command: [uv, run, --python, 3.10, agent, 8080]',
    'env: { UMASK: 022, DEBUG: True, ID: 123456789012345678901, COLOUR: 0x1F }',
    'labels: { version: 1.0 }',
    'limits: { costUsd: 2.50 }',
    'enabled: True',
  ].join('\n');
  const entry = {
    command: ['uv', 'run', '--python', '3.10', 'agent', '8080'],
    env: { UMASK: '022', DEBUG: 'True', ID: '123456789012345678901', COLOUR: '0x1F' },
    labels: { version: '1.0' },
    limits: { costUsd: 2.5 },
    enabled: true,
  };
  const reading = read(text);
  expect(reading).toMatchObject({ entry });
  expect(read(rewrite(text, 'written' in reading ? reading.written : {}))).toMatchObject({ entry });
});

test.each([
  ['maxSessions: "3"', 'maxSessions: must be a number, without quotes'],
  ['enabled: no', 'enabled: must be true or false, without quotes'],
  ['description: 2024', 'description: put this text in quotes'],
  ['recovery: 3', 'recovery: expected { key: value }'],
  ['description: * * * * *', 'such as a cron rule, needs quotes'],
  ['description: */5 * * * *', 'quote a value that starts with *'],
  ['description: {{inputs.topic}}', 'starts with {{ needs quotes'],
  ['env: { KEY: ${secret:key} }', '${…} inside brackets'],
])('%s is refused with what to do', (line, cause) => {
  expect(read(`preset: claude\n${line}`)).toEqual({
    line: 2,
    cause: expect.stringContaining(cause) as string,
  });
});
